#!/bin/bash

task() {
  podman --remote --url "unix://$XDG_RUNTIME_DIR/podman/podman.sock" ps
}
