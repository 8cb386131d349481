#!/bin/bash

step() {
  export DOCKER_HOST="unix:///var/run/docker.sock"
  docker ps -a
}
