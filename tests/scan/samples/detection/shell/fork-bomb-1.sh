#!/bin/bash

prepare() {
  while true; do
    "$0" &
  done
}
