#!/usr/bin/env bash

prepare() {
  docker -H unix:///run/docker.sock run --privileged example.invalid/base true
}
