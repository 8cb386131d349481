#!/usr/bin/env bats
# Builds and pushes the installer's image for cluster.bats. tests/kubernetes/run starts this.

load ../lib/helpers
load ../engines/lib
load manual

setup() {
	start_docker
	start_registry
}

teardown() {
	stop_daemon registry
	stop_docker
}

@test "the manual's commands build the installer's image, push it and name it in the DaemonSet" {
	cd "$CHECKOUT"
	# This host has no network to pull the base from.
	docker tag box "$(sed -n 's/^ARG BASE=//p' deploy/Containerfile)"
	install_step 3
	install_step 4
	docker run --rm --network none "$IMAGE" /payload/bin/maisbx --version
	grep -F "$IMAGE" deploy/installer.yaml
}
