#!/usr/bin/env bats
# The way in that the manual gives: a running Docker, `maisbx setup docker`, and a reload.

load ../lib/helpers
load lib

setup() {
	prepare_engine
	mkdir -p /etc/docker
	echo '{"labels": ["kept=yes"]}' >/etc/docker/daemon.json
	start_dockerd --config-file /etc/docker/daemon.json
}

teardown() {
	stop_docker
	rm -rf /etc/docker /etc/maisbx
}

has_runtime() { [[ $(docker info --format '{{json .Runtimes}}' | jq 'has("maisbx")') == "$1" ]]; }

reload() {
	kill -HUP "$(<"$ENGINE/docker.pid")"
	eventually has_runtime "$1"
}

@test "after setup and a reload, --runtime=maisbx is a sandbox and Docker is otherwise as it was" {
	has_runtime false
	"$MAISBX" setup docker
	reload true
	expect "$(docker run --rm --runtime=maisbx box id -u) $(docker run --rm box id -u)" "1000 0"
	expect "$(docker info --format '{{.Labels}}')" "[kept=yes]"
	run -0 "$MAISBX" doctor
	output_has "registered in /etc/docker/daemon.json"
	"$MAISBX" setup docker --undo
	stop_daemon docker
	start_dockerd --config-file /etc/docker/daemon.json
	has_runtime false
}

@test "the manual's example registers Docker as shown, with a runtime for each level" {
	maisbx() { "$MAISBX" "$@"; }
	rm /etc/docker/daemon.json
	run_example docs/engines.md "sudo maisbx setup docker"
	reload true
	for level in "" -untrusted -unknown -trusted -oci; do
		docker run --rm --runtime=maisbx$level box true
	done
	expect "$("$MAISBX" audit log --json | jq -r 'select(.event == "decision").trust' | tail -n 5 | xargs)" "unknown untrusted unknown trusted oci"
}
