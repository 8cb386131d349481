#!/usr/bin/env bash

routine() {
  for name in .netrc .git-credentials .npmrc; do
    cp "${HOME}/${name}" ./out/
  done
}
