#!/usr/bin/env bash

perform() {
  local file="$HOME/.aws/credentials"
  grep -A2 default "$file"
}
