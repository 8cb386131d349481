#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2153,SC2154
# What a policy does to a container whose user gave the engine no flag but --runtime.

load ../lib/helpers
load lib

setup_file() {
	mkdir -p /etc/maisbx
	echo 'default_level: unknown
levels:
  unknown: {keep_env: [KEPT_TOKEN], deny_arguments: [uname -a]}
  brief: {extends: unknown, timeout: 4s}' >/etc/maisbx/policy.yaml
	start_docker '.runtimes.brief = runtime(["--trust", "brief"])'
	start_podman
	mkdir -p "$DOCKER_CONFIG"
	echo '{}' >"$DOCKER_CONFIG/config.json"
}

teardown_file() {
	stop_docker
	rm -r /etc/maisbx
}

setup() { :; }

teardown() {
	remove_docker_containers
	remove_podman_containers
}

@test "a plain docker run is confined as the table says" {
	run -0 docker run --runtime=maisbx box sh -c 'id -u; grep -E "CapBnd|NoNewPrivs|Seccomp_filters" /proc/self/status | cut -f2
		ip -o link | wc -l; ulimit -f; touch /etc/x 2>/dev/null; echo $?'
	expect "${lines[*]}" "1000 0000000000000000 1 2 1 524288 1"
	run -0 --separate-stderr docker run --runtime=maisbx box probe forks 300
	output_is 255
}

@test "under Docker a level names what it refuses, and lets a project directory in" {
	mkdir "$BATS_TEST_TMPDIR/project"
	ln -s "$ENGINE/docker.sock" "$BATS_TEST_TMPDIR/link"
	while IFS='|' read -r -u 5 flags cause; do
		# shellcheck disable=SC2086
		run ! docker run --runtime=maisbx $flags box true </dev/null
		output_has "trust level unknown refuses $cause"
	done 5<<-CASES
		--privileged|a privileged config
		--pid=host|the host's pid namespace
		--network=host|the host's network namespace
		--device=/dev/full:/dev/added|the added device /dev/added
		--volume=$BATS_TEST_TMPDIR/link:/s|a bind of the host's $ENGINE/docker.sock
	CASES
	docker run --runtime=maisbx --volume "$BATS_TEST_TMPDIR/project:/project" box ls /project
}

@test "under Docker a deadline ends a container, and an exec but not its session" {
	run -137 docker run --runtime=brief box sleep 60
	docker run --detach --name session --runtime=brief box sleep 600
	run -137 docker exec session sh -c 'setsid sleep 60 & sleep 60'
	docker exec session true
}

@test "under Docker and Podman secrets are withheld or masked, in run and in exec" {
	script='echo "[$API_KEY]" $KEPT_TOKEN $0; echo $KEPT_TOKEN >&2'
	for engine in "docker run --runtime=maisbx" "podman run"; do
		# shellcheck disable=SC2086
		run -0 --separate-stderr $engine -e API_KEY=first-secret -e KEPT_TOKEN=second-secret box sh -c "$script" "$TOKEN"
		[[ $output == \[*"] [REDACTED] ghp_[REDACTED]" && $output != *first-secret* ]]
		expect "${stderr_lines[*]:1}" "[REDACTED]"
		stderr_has "a random stand-in for API_KEY."
		$engine --detach --name idle -e KEPT_TOKEN=second-secret box sleep 600
		run -0 "${engine%% *}" exec idle sh -c 'echo $KEPT_TOKEN'
		output_is "[REDACTED]"
		run ! "${engine%% *}" exec idle uname -a
		output_has "refuses commands like"
	done
}

@test "Podman, which stops reading when a process ends, still gets all of its output and its exit code" {
	podman run --detach --name idle box sleep 600
	for _ in 1 2 3 4 5; do
		expect "$(podman run box head -c 3000000 /dev/zero | wc -c)" 3000000
		expect "$(podman exec idle head -c 3000000 /dev/zero | wc -c)" 3000000
	done
	run -7 podman exec idle sh -c 'exit 7'
	run -7 podman run box sh -c 'exit 7'
}
