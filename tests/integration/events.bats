#!/usr/bin/env bats
# `events`, and the flags of `exec` that choose a cgroup.
# shellcheck disable=SC2016

load ../lib/helpers

# bats test_tags=guest
@test "events reports the limits and what was used, then an OOM kill, and ends with the container" {
	edit_config '.linux.resources += {memory: {limit: 33554432, swap: 33554432}, pids: {limit: 20}}'
	start_idle
	maisbx exec "$ID" dd if=/dev/zero of=/dev/shm/file bs=1M count=8
	run -0 maisbx events --stats "$ID"
	json_is '[.type, .id, (.data | .pids, .memory.usage.limit, .memory.swap.limit)]' \
		"[\"stats\",\"$ID\",{\"current\":1,\"limit\":20},33554432,33554432]"
	json_is '.data | [.memory.usage.usage > 8e6, .memory.raw.shmem > 7e6, .cpu.usage.total > 1e5]' '[true,true,true]'
	if is_cgroup_v2; then json_is '.data.cpu.psi.some | keys' '["avg10","avg300","avg60","total"]'; fi

	maisbx events --interval 100ms "$ID" >"$WORK/events" 3>&- &
	follower=$!
	eventually grep -q stats "$WORK/events"
	run ! grep -q '"type":"oom"' "$WORK/events"
	run -137 maisbx exec "$ID" probe allocate 64
	eventually grep -qx "{\"type\":\"oom\",\"id\":\"$ID\"}" "$WORK/events"
	maisbx kill "$ID" KILL
	wait $follower
	run -1 maisbx events "$ID"
	output_has "is not running"
}

# bats test_tags=guest
@test "exec --cgroup enters a sub-group that exists, and no other, and not at a sandbox level" {
	edit_config ".linux.cgroupsPath = \"/$ID\""
	start_idle
	if is_cgroup_v2; then choice=sub pattern=^0::; else choice=pids:sub pattern=:pids:; fi
	run -255 maisbx exec --cgroup $choice "$ID" true
	if is_cgroup_v2; then mkdir "/sys/fs/cgroup/$ID/sub"; else mkdir "/sys/fs/cgroup/pids/$ID/sub"; fi
	run -0 maisbx exec --cgroup $choice "$ID" grep /sub /proc/self/cgroup
	[[ ${#lines[@]} == 1 && $output =~ $pattern/sub$ ]]
	run -255 maisbx exec --cgroup .. "$ID" true
	output_has "not a sub cgroup path"
	run -255 maisbx exec --cgroup wrong:sub "$ID" true
	output_has "unknown controller wrong"
	maisbx delete --force "$ID"
	start_idle --trust trusted
	run -255 maisbx exec --cgroup / "$ID" true
	output_has "refuses --cgroup"
}

@test "exec --ignore-paused runs once the container is resumed" {
	start_idle
	maisbx pause "$ID"
	maisbx exec --ignore-paused "$ID" echo ran >"$WORK/ran" 3>&- &
	sleep 0.3
	kill -0 $!
	expect "$(<"$WORK/ran")" ""
	maisbx resume "$ID"
	wait $!
	expect "$(<"$WORK/ran")" ran
}
