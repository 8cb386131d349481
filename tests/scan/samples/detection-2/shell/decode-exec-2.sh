#!/usr/bin/env bash

handle() {
  eval "$(printf '\x65\x63\x68\x6f\x20\x68\x69')"
}
