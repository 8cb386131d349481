#!/usr/bin/env bats
# maisbx under a real dockerd, which these tests start with its own directories, socket and bridge.
# In the guest it has the systemd driver and AppArmor.
# shellcheck disable=SC2016

load ../lib/helpers
load lib

setup_file() { start_docker; }
teardown_file() { stop_docker; }
setup() { :; }
teardown() { remove_docker_containers; }

docker_run() { docker run --runtime=maisbx "$@"; }
inspect() { docker inspect --format "{{$2}}" "$1"; }
log() { "$MAISBX" audit log --json --audit-dir "$ENGINE/audit" | jq -c "$@"; }

with_python() { docker run --runtime=maisbx-unknown "${HOST_PYTHON[@]}" "$@"; }

# bats test_tags=guest
@test "docker run passes on stdin, output and the exit code, through maisbx" {
	run -5 docker_run --name first -i box sh -c 'cat; exit 5' <<<hello
	output_is hello
	id=$(inspect first .Id)
	expect "$(log -r "select(.container == \"$id\" and .run) | .event" | xargs)" "decision outcome"
}

@test "docker run -t and docker exec -t give a terminal" {
	run -0 docker_run -t box tty
	output_has /dev/pts/0
	docker_run -d --name idle box sleep 600
	run -0 docker exec -t idle tty
	output_has /dev/pts/
}

@test "containers on the bridge reach each other" {
	docker_run -d --name server box sh -c 'echo served >/tmp/index.html; httpd -f -h /tmp'
	address=$(inspect server '.NetworkSettings.Networks.bridge.IPAddress')
	eventually docker exec server wget -qO /dev/null http://127.0.0.1/
	run -0 docker_run box wget -qO - "http://$address/"
	output_is served
}

@test "docker exec passes on stdin, the user, variables and the exit code" {
	docker_run -d --name idle box sleep 600
	run -6 docker exec -i -u 7:8 -e A=b -w /tmp idle sh -c 'cat; echo $(id -u):$(id -g) $A $PWD; exit 6' <<<in
	output_is $'in\n7:8 b /tmp'
	run docker exec idle nowhere
	((status == 126 || status == 127))
	output_has "executable file not found"
}

# bats test_tags=guest
@test "docker pause, top, stats and stop work" {
	docker_run -d --name idle --memory 64m box sh -c 'trap "exit 42" TERM; while true; do sleep 0.1; done'
	docker pause idle
	run -0 "$MAISBX" --root /run/docker-test/runtime-runc/moby list
	output_has paused
	docker unpause idle
	run -0 docker top idle
	output_has "exit 42"
	run -0 docker stats --no-stream --format '{{.MemUsage}} {{.PIDs}}' idle
	[[ $output =~ ^[1-9].*\ /\ 64MiB\ [1-9]$ ]]
	docker stop idle
	expect "$(inspect idle .State.ExitCode)" 42
}

# bats test_tags=guest
@test "docker update changes limits that bite" {
	docker_run -d --name idle box sleep 600
	docker exec idle probe allocate 64
	docker update --memory 32m --memory-swap 32m --pids-limit 8 idle
	run -137 docker exec idle probe allocate 64
	run -0 docker exec idle probe forks 30
	output_is 6
}

@test "a missing command exits with 127, and one that cannot be run with 126" {
	run -127 docker_run box nowhere
	run -127 docker_run box /nowhere
	run -126 docker_run box /etc/passwd
	run -126 docker_run box /etc
}

@test "Docker's seccomp profile, capabilities and other flags apply" {
	run -0 docker_run box probe call unshare 0x10000000
	output_is EPERM
	run -0 docker_run --security-opt seccomp=unconfined box probe call unshare 0x10000000
	output_is ok
	run -1 docker_run --read-only --tmpfs /scratch --init --hostname named box sh -c 'hostname; touch /scratch/a /a'
	expect "$(sort <<<"$output")" $'named\ntouch: /a: Read-only file system'
	docker_run --network host --pid host --ipc host box true
	docker_run --cap-add SYS_ADMIN --security-opt apparmor=unconfined box mount -t tmpfs tmpfs /tmp
}

# bats test_tags=guest
@test "the container is in systemd's scope, and Docker's AppArmor profile confines it" {
	needs_guest "needs systemd and AppArmor"
	run -255 docker_run --cap-add SYS_ADMIN --cgroupns host box \
		sh -c 'cat /proc/self/cgroup /proc/self/attr/current; mount -t tmpfs tmpfs /tmp'
	[[ $output == *"0::/system.slice/docker-"*".scope"* ]]
	output_has "docker-default (enforce)"
	output_has "Permission denied"
}

@test "at a sandbox level, docker run is confined and scanned with no other flag" {
	run -0 with_python box python3 -c 'import os, socket; print(os.getuid(), os.access("/etc", os.W_OK))'
	output_is "1000 False"
	run -0 with_python box ip -o link show up
	expect "${#lines[@]}" 1
	run -125 with_python box python3 -c "$BLOCKED_CODE"
	output_has "<string>:3: maisbx.python.decode-and-run"
	run -125 with_python --network host box true
	output_has "refuses the host's network namespace"
}

@test "after all that the audit log verifies, and not once a byte is changed" {
	docker_run --rm box true
	"$MAISBX" audit verify --audit-dir "$ENGINE/audit"
	expect "$(log -s 'map(select(.decision == "allowed")) | length')" "$(log -s 'map(select(.event == "outcome")) | length')"
	cp -r "$ENGINE/audit" "$BATS_TEST_TMPDIR/copy"
	segment=$(echo "$BATS_TEST_TMPDIR"/copy/*.jsonl)
	printf '~' | dd of="$segment" bs=1 seek=$(($(stat -c %s "$segment") / 2)) conv=notrunc
	run -1 "$MAISBX" audit verify --audit-dir "$BATS_TEST_TMPDIR/copy"
	output_has "is not intact"
}
