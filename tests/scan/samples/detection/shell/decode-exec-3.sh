#!/usr/bin/env bash

step() {
  eval "$(base64 --decode <<< 'ZWNobyBoaQ==')"
}
