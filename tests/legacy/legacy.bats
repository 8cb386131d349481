#!/usr/bin/env bats
# SELinux labels, and the systemd driver on cgroup v1. tests/legacy/run boots the host that they need.
# shellcheck disable=SC2016

load ../lib/helpers

@test "on cgroup v1 a scope has its limits and device rules, after a reload of systemd too" {
	edit_config ".linux.cgroupsPath = \"tests.slice:maisbx:$ID\""'
		| .linux.resources += {pids: {limit: 10}, cpu: {quota: 50000, shares: 512}, network: {classID: 7, priorities: [{name: "lo", priority: 3}]}}
		| .linux.devices = [{path: "/dev/extra", type: "c", major: 1, minor: 200}]'
	start_idle --systemd-cgroup
	systemctl is-active "maisbx-$ID.scope"
	systemctl set-property --runtime tests.slice 'DeviceAllow=char-* rwm'
	systemctl daemon-reload
	run -0 maisbx exec "$ID" sh -c 'cd /sys/fs/cgroup; cat cpu/cpu.cfs_quota_us cpu/cpu.shares net_cls/net_cls.classid
		grep ^lo net_prio/net_prio.ifpriomap; probe call openat 0 /dev/extra 0; exec probe forks 30'
	expect "${lines[*]}" "50000 512 7 lo 3 EPERM 8"
	maisbx pause "$ID"
	maisbx delete --force "$ID"
	expect "$(systemctl list-units --all --no-legend "maisbx-$ID.scope")" ""
}

@test "an SELinux label confines the process and an exec, and the mount label is on what maisbx mounts" {
	process=system_u:system_r:container_t:s0:c0,c2 files=system_u:object_r:container_file_t:s0:c0,c2
	edit_config ".process.selinuxLabel = \"$process\" | .linux.mountLabel = \"$files\""
	run -1 inside true
	output_has "selinux is disabled"
	mountpoint -q /sys/fs/selinux || mount -t selinuxfs selinuxfs /sys/fs/selinux
	dd if="$SELINUX_POLICY" of=/sys/fs/selinux/load bs=1M status=none
	echo 1 >/sys/fs/selinux/enforce

	add_mount '{destination: "/secret", type: "tmpfs", options: ["context=\"system_u:object_r:secret_t:s0:c0,c2\""]}'
	start_idle
	pid=$(state_of pid)
	echo hidden >"/proc/$pid/root/secret/file"
	expect "$(tr -d '\0' <"/proc/$pid/attr/current")" "$process"
	expect "$(cd "/proc/$pid/root" && stat -c %C dev dev/pts dev/shm dev/mqueue sys/firmware | sort -u)" "$files"
	run -1 maisbx exec "$ID" cat /secret/file
	output_has "Permission denied"
	run -0 maisbx exec --process-label system_u:system_r:host_t:s0 "$ID" cat /secret/file
	output_is hidden
	run -255 maisbx exec --process-label system_u:system_r:missing_t:s0 "$ID" true
	output_has "process.selinuxLabel"
}
