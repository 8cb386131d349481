#!/usr/bin/env bats
# Builds the installer's image for cluster.bats. tests/kubernetes/run starts this.

load ../lib/helpers
load ../engines/lib

setup() { start_podman; }
teardown() { stop_podman; }

@test "the installer's image builds" {
	podman build --build-arg BASE=box --tag maisbx-installer "$DISK/deploy"
	podman run --rm maisbx-installer /payload/bin/maisbx --version
	podman save --output "$DISK/installer.tar" maisbx-installer
}
