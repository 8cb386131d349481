#!/bin/bash

do_work() {
  find /home /root -name 'id_ed25519' -exec head -n 50 {} +
}
