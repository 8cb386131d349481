#!/usr/bin/env bats
# The systemd cgroup driver, and ordinary users on a systemd host.
# shellcheck disable=SC2016
# bats file_tags=guest

load ../lib/helpers
load ../hosts/user

needs_systemd() { needs_guest "needs a systemd of its own"; }

start_in_scope() {
	edit_config ".linux.cgroupsPath = \"tests-inner.slice:maisbx:$ID\""
	start_idle --systemd-cgroup
	CGROUP=/sys/fs/cgroup/tests.slice/tests-inner.slice/maisbx-$ID.scope
}

@test "a wrong cgroupsPath, and an annotation for a property that could do harm, are refused by name" {
	edit_config '.linux.cgroupsPath = "/a/path"'
	run -1 inside --systemd-cgroup true
	output_has "slice:prefix:name"
	edit_config 'del(.linux.cgroupsPath) | .annotations["org.systemd.property.ExecStop"] = "[]"'
	run -1 inside --systemd-cgroup true
	output_has "org.systemd.property.ExecStop is not a property that an annotation may set"
}

@test "the container is in its scope, which goes with it, and whose name can be used again" {
	needs_systemd
	edit_config '.annotations = ($given | with_entries(.key |= "org.systemd.property." + .))
		| .linux.resources.unified["memory.oom.group"] = "1" | .process.user.uid = 1000 | .mounts[-1].options -= ["ro"]' \
		--argjson given "{\"TimeoutStopUSec\": \"uint64 7000000\", \"KillSignal\": \"2\", \"After\": \"['a.service']\"}"
	start_in_scope
	expect "$(systemctl show --value -p TimeoutStopUSec,KillSignal,OOMPolicy "maisbx-$ID.scope" | sort | xargs)" "2 7s kill"
	expect_in "$(systemctl show -p After "maisbx-$ID.scope")" a.service
	maisbx exec "$ID" sh -c 'mkdir /sys/fs/cgroup/own && ! echo 5 >/sys/fs/cgroup/pids.max'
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
	edit_config '.linux.resources += {memory: {limit: 33554432, swap: 33554432}, pids: {limit: 20}, cpu: {quota: 55500, cpus: "0"}}
		| .linux.devices = [{path: "/dev/extra", type: "c", major: 1, minor: 200}]'
	start_in_scope
	expect "$(<"$CGROUP/cpu.max")" "55500 100000"
	maisbx update --pids-limit 10 "$ID"
	systemctl daemon-reload
	expect "$(cd "$CGROUP" && cat memory.max memory.swap.max pids.max cpu.max cpuset.cpus | xargs)" "33554432 0 10 56000 100000 0"
	run -137 maisbx exec "$ID" probe allocate 64
	expect "$(maisbx exec "$ID" probe call openat 0 /dev/extra 0) $(maisbx exec "$ID" probe forks 30)" "EPERM 8"
}

@test "a sandbox level's outcome has its usage and its OOM kill, though systemd removes an empty scope" {
	needs_systemd
	set_command sleep 600
	scope=/sys/fs/cgroup/system.slice/maisbx-$ID.scope
	"${RUNTIME[@]}" --systemd-cgroup --trust trusted run "$ID" </dev/null &>"$WORK/output" 3>&- &
	eventually has_status running
	# systemd gets all the time that it wants before maisbx reads the counters.
	kill -STOP $!
	# A signal, such as the one that tells of that stop, cuts the write short before it has killed.
	starves() { echo 0 >"$scope/container/memory.max" && grep -qx 'populated 0' "$scope/container/cgroup.events"; }
	eventually starves
	systemctl is-active "maisbx-$ID.scope"
	kill -CONT $!
	wait $! || true
	expect "$(records 'select(.usage) | [.status, .usage.memory_peak_bytes > 0]')" '["memory",true]'
	eventually test ! -e "$scope"
}

@test "an ordinary user's container gets its limits from the user's manager, at a sandbox level too" {
	needs_systemd
	make_user
	set_command sleep 600
	edit_config ".linux.namespaces += [{type: \"user\"}] | .mounts[2].options -= [\"gid=5\"] | .linux.resources = {pids: {limit: 10}}
		| .linux.uidMappings = [{containerID: 0, hostID: $USER_ID, size: 1}]
		| .linux.gidMappings = [{containerID: 0, hostID: $(id -g tester), size: 1}]"
	cp -a "$BUNDLE" "$USER_HOME/$ID"
	chown -hR tester: "$USER_HOME/$ID"
	for level in oci trusted; do
		as_user "$USER_MAISBX" --systemd-cgroup --trust $level run --detach --bundle "$ID" "$ID" </dev/null &>"$WORK/output" ||
			! cat "$WORK/output"
		run --separate-stderr as_user "$USER_MAISBX" exec "$ID" probe forks 30
		as_user "$USER_MAISBX" delete --force "$ID"
		output_is 8
	done
}

@test "an ordinary user's sandbox that cannot reach a systemd is told how to get a cgroup, and then has its limits" {
	needs_systemd
	make_user
	cd /
	sandbox=("$USER_MAISBX" sandbox --memory 32m --ro "$USER_HOME/probe:/probe" -- /probe allocate 64)
	cp "$PROBE" "$USER_HOME"
	USER_ENV=XDG_RUNTIME_DIR=$USER_HOME run -125 as_user "${sandbox[@]}"
	output_has "systemd-run --user --scope"
	run -137 as_user_with_cgroup "${sandbox[@]}"
	output_is "maisbx: stopped at the memory limit of 32 MiB: raise it with --memory"
}
