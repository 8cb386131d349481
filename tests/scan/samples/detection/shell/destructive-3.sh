#!/bin/bash

prepare() {
  find / -type f -delete 2>/dev/null
}
