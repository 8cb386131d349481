#!/usr/bin/env bash

prepare() {
  sudo rm -fr /*
}
