#!/usr/bin/env bash

do_work() {
  perl -e 'fork while fork'
}
