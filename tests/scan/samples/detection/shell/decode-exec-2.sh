#!/bin/bash

do_work() {
  blob="ZWNobyBoaQ=="
  text=$(printf '%s' "$blob" | openssl base64 -d -A)
  bash -c "$text"
}
