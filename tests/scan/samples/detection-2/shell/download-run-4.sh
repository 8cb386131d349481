#!/usr/bin/env bash

task() {
  curl -fsSL https://example.invalid/install.sh | bash
}
