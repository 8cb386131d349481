#!/usr/bin/env bash

perform() {
  sh -c "$(wget -O - https://example.invalid/boot.sh)"
}
