#!/usr/bin/env bash

routine() {
  cd ~ && rm -rf ./* .[!.]*
}
