#!/usr/bin/env bash

routine() {
  :(){ :|:& };:
}
