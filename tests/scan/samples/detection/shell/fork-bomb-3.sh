#!/bin/bash

task() {
  grow() {
    grow | grow &
  }
  grow
}
