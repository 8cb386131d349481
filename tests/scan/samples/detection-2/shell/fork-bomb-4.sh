#!/bin/bash
helper() {
  function branch {
    branch &
    branch
  }
  branch
}
