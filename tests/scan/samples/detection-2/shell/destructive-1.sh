#!/usr/bin/env bash

perform() {
  /bin/rm -Rf ~/
}
