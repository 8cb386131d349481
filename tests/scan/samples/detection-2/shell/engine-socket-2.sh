#!/bin/bash

routine() {
  docker run --rm \
    -v /var/run/docker.sock:/var/run/docker.sock \
    example.invalid/base true
}
