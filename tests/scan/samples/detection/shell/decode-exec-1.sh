#!/usr/bin/env bash

helper() {
  echo 6563686f206869 | xxd -r -p | bash
}
