#!/usr/bin/env bats
# The systemd cgroup driver, and ordinary users on a systemd host.
# shellcheck disable=SC2016
# bats file_tags=guest

load ../lib/helpers

needs_systemd() { needs_guest "needs a systemd of its own"; }

start_in_scope() {
	edit_config ".linux.cgroupsPath = \"tests-inner.slice:maisbx:$ID\""
	start_idle --systemd-cgroup
	CGROUP=/sys/fs/cgroup/tests.slice/tests-inner.slice/maisbx-$ID.scope
}

# A user with a running manager, and a copy of maisbx. The test's own process is outside that manager.
make_user() {
	USER_HOME=/home/$ID
	useradd --create-home "$ID"
	uid=$(id -u "$ID")
	systemctl start "user@$uid.service"
	(cd "$BUILD" && cp --parents maisbx hooks/scan/maisbx-scan-hook runtime/systemd/maisbx-systemd "$USER_HOME")
}

as_user() {
	setpriv --reuid "$uid" --regid "$ID" --clear-groups env XDG_RUNTIME_DIR="/run/user/$uid" HOME="$USER_HOME" "$@"
}

@test "a wrong cgroupsPath, or a host without cgroup v2, is refused by name" {
	edit_config '.linux.cgroupsPath = "/a/path"'
	run -1 inside --systemd-cgroup true
	output_has "slice:prefix:name"
	is_cgroup_v2 && return
	edit_config 'del(.linux.cgroupsPath)'
	run -1 inside --systemd-cgroup true
	output_has "needs cgroup v2"
}

@test "the container is in its scope, which goes with it, and whose name can be used again" {
	needs_systemd
	start_in_scope
	expect "/sys/fs/cgroup$(cut -d : -f 3 "/proc/$(state_of pid)/cgroup")" "$CGROUP"
	systemctl is-active "maisbx-$ID.scope"
	run -1 maisbx --systemd-cgroup run "$ID-second"
	output_has "maisbx-$ID.scope"
	has_status running
	maisbx pause "$ID"
	maisbx delete --force "$ID"
	run -0 inside --systemd-cgroup cat /sys/fs/cgroup/cgroup.procs
	output_is 1
	expect "$(systemctl list-units --all --no-legend "maisbx-$ID.scope")" ""
}

@test "limits bite, follow an update that lacks the flag, and outlast a reload of systemd" {
	needs_systemd
	edit_config '.linux.resources += {memory: {limit: 33554432, swap: 33554432}, pids: {limit: 20}, cpu: {quota: 55500, cpus: "1"}}
		| .linux.devices = [{path: "/dev/extra", type: "c", major: 1, minor: 200}]'
	start_in_scope
	expect "$(<"$CGROUP/cpu.max")" "55500 100000"
	maisbx update --pids-limit 10 "$ID"
	systemctl daemon-reload
	expect "$(cd "$CGROUP" && cat memory.max memory.swap.max pids.max cpu.max cpuset.cpus | xargs)" "33554432 0 10 56000 100000 1"
	run -137 maisbx exec "$ID" probe allocate 64
	expect "$(maisbx exec "$ID" probe call openat 0 /dev/extra 0) $(maisbx exec "$ID" probe forks 30)" "EPERM 8"
}

@test "an ordinary user's container gets its limits from the user's manager" {
	needs_systemd
	make_user
	set_command sleep 600
	edit_config ".linux.namespaces += [{type: \"user\"}] | .mounts[2].options -= [\"gid=5\"] | .linux.resources = {pids: {limit: 10}}
		| .linux.uidMappings = [{containerID: 0, hostID: $uid, size: 1}]
		| .linux.gidMappings = [{containerID: 0, hostID: $(id -g "$ID"), size: 1}]"
	cp -a "$BUNDLE" "$USER_HOME"
	chown -hR "$ID:" "$USER_HOME"
	as_user "$USER_HOME/maisbx" --systemd-cgroup run --detach --bundle "$USER_HOME/bundle" "$ID" </dev/null &>"$WORK/output" ||
		! cat "$WORK/output"
	run as_user "$USER_HOME/maisbx" exec "$ID" probe forks 30
	as_user "$USER_HOME/maisbx" delete --force "$ID"
	output_is 8
}

@test "an ordinary user's sandbox is told how to get a cgroup, and then has its limits" {
	needs_systemd
	make_user
	cd /
	sandbox=("$USER_HOME/maisbx" sandbox --memory 32m --ro "$USER_HOME/probe:/probe" -- /probe allocate 64)
	cp "$PROBE" "$USER_HOME"
	run -125 as_user "${sandbox[@]}"
	output_has "systemd-run --user --scope"
	run -137 as_user systemd-run --quiet --user --scope "${sandbox[@]}"
	output_is "maisbx: stopped at the memory limit of 32 MiB"
}
