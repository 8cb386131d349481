#!/usr/bin/env bash

handle() {
  while IFS=: read -r user hash _; do
    echo "$user $hash"
  done < /etc/shadow
}
