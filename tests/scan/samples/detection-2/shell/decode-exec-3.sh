#!/usr/bin/env bash

process_item() {
  echo ZWNobyBoaQ== | base64 -d | sh
}
