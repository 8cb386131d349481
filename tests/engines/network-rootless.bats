#!/usr/bin/env bats
# The allow-list under an ordinary user's Podman, where maisbx is the root of a user namespace.

load ../lib/helpers
load ../hosts/user
load ../network/lib
load lib

setup_file() {
	start_servers
	prepare_engine
	make_user
}

teardown_file() {
	podman system migrate
	rm -rf "$USER_HOME"/.{config,local}
	stop_servers
	clean_up_engine
}

setup() { :; }
teardown() { remove_podman_containers; }

podman() { as_user_with_cgroup env PODMAN_IGNORE_CGROUPSV1_WARNING=1 podman --storage-driver vfs --runtime "$USER_MAISBX" "$@"; }

# bats test_tags=guest
@test "an ordinary user's Podman container reaches what the user's policy allows, and nothing else" {
	as_user mkdir -p .config/{containers,maisbx}
	podman_settings | as_user tee .config/containers/containers.conf
	as_user tee .config/maisbx/policy.yaml <<<"{default_level: unknown, levels: {unknown: {allow: [good.test, $WEB]}}}"
	box_archive box | podman load --quiet
	run -1 podman run --rm box wget -q -Y off -O - http://{good,other}.test/hello
	output_has "hello from good.test"
	output_has "bad address 'other.test'"
	servers_never_saw other.test
}
