#!/usr/bin/env bats
# maisbx under an ordinary user's Podman, registered by `maisbx setup`. In the guest, its cgroups are systemd's.
# shellcheck disable=SC2016

load ../lib/helpers
load ../hosts/user
load lib

setup_file() {
	prepare_engine
	hide_policy
	make_user
	podman_settings | as_user sh -c 'mkdir -p .config/containers && cat >.config/containers/containers.conf'
	as_user "$USER_MAISBX" setup podman
	# Most of these tests are at the level oci.
	mv "$USER_HOME/.config/maisbx" "$USER_HOME/.config/installed"
	box_archive box | podman load --quiet
}

teardown_file() {
	podman system migrate
	rm -rf "$USER_HOME"/.{config,local}
	clean_up_engine
}

setup() { :; }

teardown() {
	rm -f "$USER_HOME/.config/maisbx"
	remove_podman_containers
}

podman() { as_user PODMAN_IGNORE_CGROUPSV1_WARNING=1 podman --storage-driver vfs --runtime maisbx "$@"; }

@test "an ordinary user runs, enters and stops a container, and has an audit log of their own" {
	run -5 podman run --rm -i box sh -c 'cat; awk "{ print \$1, \$2 }" /proc/self/uid_map; exit 5' <<<hello
	output_is $'hello\n0 4400\n1 100000'
	podman run -d --name idle box sh -c 'trap "exit 42" TERM; sleep 600 & wait'
	run -0 podman exec -t --user 7:8 idle sh -c 'id; tty'
	output_has "uid=7 gid=8"
	podman stop idle
	expect "$(podman inspect --format '{{.State.ExitCode}}' idle)" 42
	as_user "$USER_MAISBX" audit verify
	run -0 as_user "$USER_MAISBX" audit log
	output_has "$(podman inspect --format '{{.Id}}' idle) outcome"
}

@test "--uidmap, keep-id and the host's namespaces work without root" {
	run -0 podman run --rm --uidmap 0:1:1000 box cat /proc/self/uid_map
	[[ $output =~ 0\ +1\ +1000 ]]
	run -0 podman run --rm --userns keep-id box id -u
	output_is "$USER_ID"
	run -0 podman run --rm --privileged --network host --pid host --ipc host box cat /proc/1/comm
	output_is "$(</proc/1/comm)"
}

@test "an ordinary user's pod shares its network and host name" { check_podman_pod; }

@test "an ordinary user builds an image" {
	as_user mkdir context
	check_podman_build "$USER_HOME/context"
}

# bats test_tags=guest
@test "with the policy that setup installs, an ordinary user's container is a sandbox, or is refused for want of a cgroup" {
	ln -s installed "$USER_HOME/.config/maisbx"
	run podman run --rm box probe forks 300
	if [[ $MAISBX_TEST_HOST == guest ]]; then expect "$(grep -v ^maisbx: <<<"$output")" 255; else output_has "needs a cgroup"; fi
	[[ $MAISBX_TEST_HOST == guest ]] || return 0
	run -126 podman run --rm box sh -c 'yes : | head -c 3000000 >/tmp/a; /bin/sh /tmp/a'
	output_has "/tmp/a is larger than 2 MiB"
}
