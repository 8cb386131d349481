#!/usr/bin/env bats
# maisbx under an ordinary user's dockerd, registered by `maisbx setup`.
# shellcheck disable=SC2016

load ../lib/helpers
load ../hosts/user
load lib

setup() {
	prepare_engine
	make_user
	as_user "$USER_MAISBX" setup docker
	# Rootless Docker has cgroups only through systemd, and so here only the level oci.
	rm -r "$USER_HOME/.config/maisbx"
	export DOCKER_HOST=unix:///run/user/$USER_ID/docker.sock DOCKER_CONFIG=$ENGINE/client
	start_daemon docker as_user rootlesskit --copy-up=/run --propagation=rslave sh -c \
		'rm -f /run/docker* /run/containerd; exec dockerd --iptables=false --ip-forward=false --bridge=none --storage-driver=vfs'
	await_daemon docker docker info
	box_archive box | docker load --quiet
}

teardown() {
	remove_docker_containers
	kill "$(<"/run/user/$USER_ID/docker.pid")"
	eventually has_ended "$(<"$ENGINE/docker.pid")"
	rm -rf "$USER_HOME"/.{config,local}
	clean_up_engine
}

@test "an ordinary user's Docker runs, enters and stops a container, and records in the user's log" {
	run -5 docker run --runtime=maisbx --network none -i box sh -c 'cat; awk "{ print \$1, \$2 }" /proc/self/uid_map; exit 5' <<<hello
	output_is $'hello\n0 4400\n1 100000'
	id=$(docker run --runtime=maisbx --network none -d box sh -c 'trap "exit 42" TERM; sleep 600 & wait')
	run -0 docker exec -t --user 7:8 "$id" id
	output_has "uid=7 gid=8"
	docker stop "$id"
	run -0 as_user "$USER_MAISBX" audit log
	output_has "$id outcome failed exit=42"
}
