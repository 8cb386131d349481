#!/bin/bash

handle() {
  source <(echo 'rpub uv' | tr 'a-z' 'n-za-m')
}
