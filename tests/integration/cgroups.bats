#!/usr/bin/env bats
# These run on cgroup v1 and on v2.
# shellcheck disable=SC2016
# bats file_tags=guest

load ../lib/helpers

limit() { edit_config ".linux.resources += $1"; }

# The value in the container's v2 file, or else its v1 file.
control() {
	is_cgroup_v2 || set -- "${2%%.*}/$2"
	cat "/proc/$(state_of pid)/root/sys/fs/cgroup/$1"
}

@test "a memory limit kills what outgrows it" {
	limit '{memory: {limit: 33554432, swap: 33554432}}'
	run -0 inside probe allocate 8
	run -137 inside probe allocate 64
	expect "$(records 'select(.event == "outcome") | .status' | xargs)" "ok memory"
}

@test "a kill after an earlier OOM kill is not blamed on memory" {
	limit '{memory: {limit: 33554432, swap: 33554432}}'
	start_idle
	run -137 maisbx exec "$ID" probe allocate 64
	maisbx delete --force "$ID"
	expect "$(records 'select(.event == "outcome") | .status == "memory"' | xargs)" "true false"
}

@test "a swap allowance lets it go on" {
	needs_guest "needs swap"
	limit '{memory: {limit: 33554432, swap: 167772160}}'
	run -0 inside probe allocate 64
	run -137 inside probe allocate 200
}

@test "a pids limit stops forks" {
	run -0 inside probe forks 30
	output_is 30
	limit '{pids: {limit: 10}}'
	run -0 inside probe forks 30
	output_is 9
}

@test "a CPU quota throttles" {
	throttled='probe spin 1000; awk "/nr_throttled/ { print \$2 }" $(find /sys/fs/cgroup/ -name cpu.stat)'
	run -0 inside sh -c "$throttled"
	expect "${lines[1]}" 0
	limit '{cpu: {quota: 10000, period: 100000}}'
	run -0 inside sh -c "$throttled"
	((lines[0] <= 25 && lines[1] > 0))
}

@test "a cpuset confines to its CPUs" {
	set_second_cpu 1
	cpu=$(awk -F '[-,\t]' '/Cpus_allowed_list/ { print $NF }' /proc/self/status)
	limit "{cpu: {cpus: \"$cpu\", mems: \"0\"}}"
	run -0 inside sh -c 'taskset ffff grep Cpus_allowed_list /proc/self/status'
	set_second_cpu 0
	output_is $'Cpus_allowed_list:\t'"$cpu"
}

@test "device rules start from nothing, apply in order, and tell reading from writing" {
	# No driver has these numbers, so an open that the rules allow ends in ENXIO.
	edit_config '.linux.devices = [{path: "/dev/extra", type: "c", major: 1, minor: 200}] | del(.linux.resources)'
	try='probe call openat 0 /dev/extra 0; probe call openat 0 /dev/extra 1; probe call openat 0 /dev/zero 2'
	rules_give() {
		limit "{devices: [$1]}"
		run -0 inside sh -c "$try"
		expect "${lines[*]}" "$2"
	}
	rules_give '' "EPERM EPERM ok"
	rules_give '{allow: true, type: "c", major: 1, minor: 200, access: "r"}' "ENXIO EPERM ok"
	rules_give '{allow: true, type: "c", major: 1, access: "rw"}' "ENXIO ENXIO ok"
	rules_give '{allow: true, type: "b", major: 1, minor: 200, access: "rw"}' "EPERM EPERM ok"
	rules_give '{allow: true, access: "rwm"}' "ENXIO ENXIO ok"
	rules_give '{allow: true, access: "rwm"}, {allow: false, type: "c", major: 1, minor: 200, access: "w"}' "ENXIO EPERM ok"
	rules_give '{allow: true, access: "rwm"}, {allow: false, access: "rwm"}' "EPERM EPERM ok"
}

@test "an I/O limit slows reads from a disk" {
	needs_guest "needs a disk of its own"
	IFS=: read -r major minor </sys/block/vdb/dev
	edit_config ".linux.devices = [{path: \"/dev/disk\", type: \"b\", major: $major, minor: $minor}]"
	limit "{devices: [{allow: true, type: \"b\", major: $major, minor: $minor, access: \"r\"}]}"
	read_some='timeout 10 dd if=/dev/disk of=/dev/null bs=4k count=300 iflag=direct; exit $?'
	run -0 inside sh -c "$read_some"
	limit "{blockIO: {throttleReadIOPSDevice: [{major: $major, minor: $minor, rate: 10}]}}"
	run -143 inside sh -c "$read_some"
}

@test "a hugetlb limit refuses huge pages" {
	needs_guest "reserving huge pages would change this machine"
	echo 8 >/proc/sys/vm/nr_hugepages
	limit '{hugepageLimits: [{pageSize: "2MB", limit: 4194304}]}'
	run -0 inside sh -c 'probe huge 4; probe huge 8'
	output_is $'ok\nENOMEM'
}

@test "unified values are written on v2, and refused on v1" {
	limit '{unified: {"pids.max": "4"}}'
	run inside probe forks 30
	if is_cgroup_v2; then output_is 3; else output_has linux.resources.unified; fi
	limit '{unified: {"nothing.max": "4"}}'
	run -1 inside true
	assert_nothing_left
}

@test "shares and reservations reach the kernel, converted on v2" {
	limit '{cpu: {shares: 1024}, memory: {reservation: 8388608}}'
	start_idle
	expect "$(control cpu.weight cpu.shares)" "$(is_cgroup_v2 && echo 100 || echo 1024)"
	# Some kernels take v1's soft limit and drop it.
	if is_cgroup_v2; then expect "$(control memory.low)" 8388608; fi
}

@test "pause stops all progress, resume restarts it, and a paused container can be deleted" {
	mkdir "$WORK/shared"
	bind "$WORK/shared" /shared
	set_command sh -c 'while true; do echo >>/shared/ticks; sleep 0.02; done'
	create
	maisbx start "$ID"
	ticks() { stat -c %s "$WORK/shared/ticks"; }
	eventually ticks
	maisbx pause "$ID"
	has_status paused
	before=$(ticks)
	sleep 0.5
	expect "$(ticks)" "$before"
	maisbx resume "$ID"
	has_ticked() { (($(ticks) > before)); }
	eventually has_ticked
	maisbx pause "$ID"
	maisbx delete --force "$ID"
	assert_nothing_left
}

@test "update changes limits by flag and by file, and keeps the others" {
	limit '{memory: {limit: 33554432, swap: 33554432}, pids: {limit: 10}}'
	start_idle
	run -137 maisbx exec "$ID" probe allocate 64
	maisbx update "$ID" --memory 128m --memory-swap 128m
	maisbx exec "$ID" probe allocate 64
	expect "$(control pids.max pids.max)" 10
	maisbx update --resources - "$ID" <<<'{"pids": {"limit": 6}, "memory": {"limit": 0}, "cpu": {"shares": 0}}'
	run -0 maisbx exec "$ID" probe forks 30
	output_is 4
	expect "$(control memory.max memory.limit_in_bytes)" 134217728
}

@test "an update that fails changes nothing" {
	limit '{pids: {limit: 10}}'
	start_idle
	run -1 maisbx update --pids-limit 20 --cpuset-cpus 8000 "$ID"
	output_has cpuset.cpus
	expect "$(control pids.max pids.max)" 10
}

@test "the cgroup is where cgroupsPath says, and one in use is refused and left alone" {
	edit_config ".linux.cgroupsPath = \"/$ID-parent/$ID\""
	start_idle
	expect "$(cut -d : -f 3 "/proc/$(state_of pid)/cgroup" | sort -u)" "/$ID-parent/$ID"
	run -1 maisbx run "$ID-second"
	output_has "cgroup is not empty"
	has_status running
	maisbx delete --force "$ID"
	find /sys/fs/cgroup -maxdepth 2 -name "$ID-parent" -prune -exec rmdir {} +
}

@test "a sandbox is stopped by its memory, process and time limits" {
	in_sandbox() { maisbx sandbox --json --trust trusted --rootfs "$ROOTFS" "$@"; }
	run -137 in_sandbox --memory 32m -- probe allocate 64
	json_is '[.status, .denied]' '["memory",["limit:memory"]]'
	run -0 in_sandbox --pids 5 -- probe forks 30
	json_is '[.stdout, .denied, .usage.cpu_ms >= 0, .usage.memory_peak_bytes > 0]' '["4\n",["limit:pids"],true,true]'
	run -124 in_sandbox --timeout 300ms -- sleep 600
}

@test "an exec at a sandbox level gets a sub-group that keeps the container's limits" {
	limit '{pids: {limit: 10}}'
	start_idle --trust untrusted
	run -0 --separate-stderr maisbx exec "$ID" probe forks 30
	output_is 8
}

@test "exec follows an init that has made sub-groups of its own" {
	needs_cgroup_v2
	edit_config '.mounts[-1].options -= ["ro"]'
	set_command sh -c 'cd /sys/fs/cgroup; mkdir init; echo 1 >init/cgroup.procs; echo +memory >cgroup.subtree_control; echo ready; sleep 600'
	create
	maisbx start "$ID"
	eventually grep -q ready "$WORK/output"
	run -0 maisbx exec "$ID" cat /proc/self/cgroup
	output_is 0::/init
}

@test "a limit that this host has no device or controller for is refused by name" {
	edit_config '.linux.resources.rdma = {missing0: {hcaHandles: 3}}'
	run -1 inside true
	output_has "set rdma.max to missing0 hca_handle=3"
	edit_config '.linux.resources = {blockIO: {leafWeight: 100}}'
	run inside true
	if is_cgroup_v2; then expect "$status" 0; else output_has "blockIO.leafWeight"; fi
	run -1 maisbx update --l3-cache-schema L3:0=f "$ID"
	output_has "linux.intelRdt is not supported"
}

@test "on v1 a quota and its period change together under a parent's limit" {
	is_cgroup_v2 && skip "v2 has one file for both"
	edit_config ".linux.cgroupsPath = \"/pod/$ID\" | .linux.resources.cpu = {quota: 40000, period: 100000}"
	start_idle
	echo 50000 >/sys/fs/cgroup/cpu/pod/cpu.cfs_quota_us
	maisbx update --cpu-quota 3000 --cpu-period 10000 "$ID"
	maisbx update --cpu-quota 90000 --cpu-period 200000 "$ID"
	expect "$(<"/sys/fs/cgroup/cpu/pod/$ID/cpu.cfs_quota_us")" 90000
}
