#!/usr/bin/env bats
# An ordinary job under an ordinary user's Podman, at the level unknown.
# shellcheck disable=SC2016

load ../lib/helpers
load ../hosts/user
load lib
load ordinary

setup_file() {
	prepare_engine
	make_user
	as_user mkdir -p .config/{containers,maisbx}
	podman_settings | as_user tee .config/containers/containers.conf
	as_user tee .config/maisbx/policy.yaml <<<'default_level: unknown'
	job_archive job | podman load --quiet
	mkdir -p /dev/net
	mknod -m 666 /dev/net/tun c 10 200
}

teardown_file() {
	podman system migrate
	rm -rf "$USER_HOME"/.{config,local} "$USER_HOME/private" /dev/net
	clean_up_engine
}

setup() { :; }
teardown() { remove_podman_containers; }

podman() { as_user_with_cgroup env PODMAN_IGNORE_CGROUPSV1_WARNING=1 podman --storage-driver vfs --runtime "$USER_MAISBX" "$@"; }
podman_run() { podman run "$@"; }

@test "without root, a job has its scratch space, its name and its volumes" {
	as_user mkdir -p -m 700 private
	check_job podman_run "$USER_HOME/private"
	expect "$(stat -c '%u %a' "$USER_HOME"/private{,/result} | xargs)" "$USER_ID 700 $USER_ID 644"
	run -0 podman run --rm job python main.py
	output_is "$JOB_OUTPUT"
}

@test "without root, the code is the user's own id on the host only if it has a mount to own" {
	as_user mkdir -p -m 700 private
	podman run --detach --name plain job sleep infinity
	podman run --detach --name owner --volume "$USER_HOME/private:/private" job sleep infinity
	expect "$(for name in plain owner; do stat -c %u "/proc/$(podman inspect --format '{{.State.Pid}}' $name)"; done | xargs)" \
		"100999 $USER_ID"
	run -0 podman exec owner sh -c 'id -u; grep CapEff /proc/self/status | cut -f 2; touch /private/new; echo $?
		exec 2>/dev/null; mode=4755; chmod $mode /private/new; echo $?; touch /etc/hosts; echo $?; touch /etc/new; echo $?'
	expect "${lines[*]}" "1000 0000000000000000 0 1 1 1"
	as_user tee private/given <<<given
	for name in plain owner; do
		podman cp private/given $name:/app
		podman exec $name sh -c 'echo changed >>given'
		podman cp $name:/app/given private/returned
		expect "$(xargs <"$USER_HOME/private/returned")" "given changed"
	done
}

@test "without root, a published port is served, and the code has only loopback" {
	podman run --detach --name server --network slirp4netns --publish 127.0.0.1:8000:8000 job httpd -f -p 8000 -h /app
	eventually curl --silent --fail --noproxy '*' http://127.0.0.1:8000/data/seed
	expect "$(podman exec server ip -o link | wc -l)" 1
}
