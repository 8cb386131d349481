#!/usr/bin/env bash

step() {
  dir=/var/run/secrets/kubernetes.io/serviceaccount
  value=$(<"$dir/token")
  printf '%s\n' "$value"
}
