#!/usr/bin/env bash

do_work() {
  for dir in /etc /usr /var; do
    rm --recursive --force "$dir"
  done
}
