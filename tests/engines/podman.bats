#!/usr/bin/env bats
# maisbx under real, rootful Podman, with its own storage and settings.
# shellcheck disable=SC2016

load ../lib/helpers
load lib

setup_file() { start_podman; }
teardown_file() { stop_podman; }
setup() { :; }
teardown() { remove_podman_containers; }

@test "podman run passes on stdin, output and the exit code, and is recorded" {
	run -5 podman run --name first -i box sh -c 'cat; exit 5' <<<hello
	output_is hello
	run -0 "$MAISBX" audit log
	output_has "$(podman inspect --format '{{.Id}}' first) outcome"
	run -0 podman run -t box tty
	output_has /dev/pts/0
	run -127 podman run box nowhere
	run -126 podman run box /etc/passwd
}

@test "podman exec, pause and stop work, and a limit bites" {
	podman run -d --name idle --pids-limit 8 box sh -c 'trap "exit 42" TERM; sleep 600 & wait'
	run -0 podman exec idle probe forks 30
	output_is 5
	podman pause idle
	podman unpause idle
	podman stop idle
	expect "$(podman inspect --format '{{.State.ExitCode}}' idle)" 42
}

@test "Podman's seccomp profile, tmpfs copies and user namespaces apply" {
	run -0 podman run --read-only --tmpfs /etc box sh -c 'cat /etc/passwd | wc -l; touch /etc/new; probe call userfaultfd'
	output_is $'1\nEPERM'
	run -0 podman run --uidmap 0:200000:65536 box cat /proc/self/uid_map
	[[ $output =~ 0\ +200000\ +65536 ]]
}

@test "the program's name chooses the level under Podman" {
	PROGRAM=$ENGINE/maisbx-untrusted run -0 podman run --rm box id -u
	output_is 1000
}
