#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers
load ../hosts/user

TYPES=(cgroup ipc mnt net pid time user uts)
LIST='for type in cgroup ipc mnt net pid time user uts; do readlink /proc/self/ns/$type; done'

@test "each listed namespace is new, and each other is the host's" {
	edit_config '.linux.namespaces = [{type: "mount"}] | del(.hostname)'
	run -0 inside sh -c "$LIST"
	for type in "${TYPES[@]}"; do
		[[ $type == mnt ]] || output_has "$(readlink "/proc/self/ns/$type")"
	done
	edit_config '.linux.namespaces += [{type: ("cgroup", "ipc", "network", "pid", "time", "uts")}]'
	use_user_namespace
	run -0 inside sh -c "$LIST"
	expect "${#lines[@]}" 8
	for type in "${TYPES[@]}"; do output_lacks "$(readlink "/proc/self/ns/$type")"; done
}

@test "the namespaces that are made ahead are new and ready, with a second CPU or without" {
	set_command sh -c "$LIST; ip -o link; ls /sys/class/net"
	for cpus in "$(taskset -cp $$ | cut -d: -f2 | xargs)" "$(ps -o psr= -p $$ | xargs)"; do
		run -0 taskset -c "$cpus" "${RUNTIME[@]}" run "$ID"
		for type in ipc net; do output_lacks "$(readlink "/proc/self/ns/$type")"; done
		output_has "lo: <LOOPBACK,UP"
		expect "${#lines[@]} ${lines[-1]}" "10 lo"
	done
}

@test "a container joins another's namespaces by path, and exec joins them all" {
	edit_config '.linux.namespaces += [{type: "time"}]'
	use_user_namespace
	start_idle
	pid=$(state_of pid)
	theirs=$(for type in "${TYPES[@]}"; do readlink "/proc/$pid/ns/$type"; done)
	run -0 maisbx exec "$ID" sh -c "$LIST"
	output_is "$theirs"
	edit_config '.linux.namespaces |= map(if .type == "mount" then . else
		.path = "/proc/\($pid)/ns/\(.type | sub("network"; "net"))" end)' --arg pid "$pid"
	ID=$ID-member run -0 inside sh -c "$LIST"
	expect "$(grep -v mnt <<<"$output")" "$(grep -v mnt <<<"$theirs")"
}

@test "a container joins a mount namespace by path" {
	mkdir "$WORK/only-there"
	unshare --mount sh -c 'mount -t tmpfs tmpfs "$1" && touch "$1/mark" && exec sleep 6023' - "$WORK/only-there" 3>&- &
	holder=$!
	eventually pgrep -f '^sleep 6023'
	bind "$WORK/only-there" /there
	run -1 inside ls /there/mark
	edit_config "(.linux.namespaces[] | select(.type == \"mount\")).path = \"/proc/$holder/ns/mnt\""
	run inside ls /there/mark
	kill "$holder"
	output_is /there/mark
}

@test "a user namespace maps ids, and reaches a bundle that its root cannot" {
	use_user_namespace
	mkdir -m 777 "$WORK/shared"
	chmod 700 "$WORK"
	bind "$WORK/shared" /shared
	run -0 inside sh -c 'id -u; touch /shared/made'
	output_is 0
	expect "$(stat -c %u:%g "$WORK/shared/made")" 200000:200000
}

@test "an unprivileged user runs a container in a user namespace, and is told to without one" {
	as_user() { setpriv --reuid 4321 --regid 4321 --clear-groups env XDG_RUNTIME_DIR="$home/run" HOME="$home" "$home/maisbx" "$@"; }
	home=$(mktemp -d -p /dev/shm)
	set_command sh -c 'id -u; cat /proc/self/uid_map'
	cp -a "$BUNDLE" "$MAISBX" "$home"
	chown -hR 4321:4321 "$home"
	BUNDLE=$home/bundle
	run -1 as_user run -b "$BUNDLE" "$ID"
	output_has "needs a user namespace"
	edit_config '.linux.namespaces += [{type: "user"}] | del(.linux.resources)
		| .linux.uidMappings = [{containerID: 0, hostID: 4321, size: 1}] | .linux.gidMappings = .linux.uidMappings
		| .mounts[2].options -= ["gid=5"]'
	run -0 as_user run -b "$BUNDLE" "$ID"
	[[ $output =~ ^0[[:space:]]+0\ +4321\ +1$ ]]
	edit_config '.linux.resources.pids.limit = 5'
	run -1 as_user run -b "$BUNDLE" "$ID"
	output_has pids.max
	as_user audit verify
	rm -r "$home"
}

@test "a new network namespace has only loopback, and it is up" {
	run -0 inside ip -o link show up
	expect "${#lines[@]}" 1
	output_has "lo: <LOOPBACK,UP"
}

@test "the host name, domain name and sysctls are the container's alone" {
	before=$(cat /proc/sys/kernel/{hostname,domainname,msgmax} /proc/sys/net/ipv4/ip_default_ttl)
	edit_config '.hostname = "box" | .domainname = "example.test"
		| .linux.sysctl = {"kernel.msgmax": "4321", "net/ipv4/ip_default_ttl": "77"}'
	run -0 inside cat /proc/sys/kernel/{hostname,domainname,msgmax} /proc/sys/net/ipv4/ip_default_ttl
	output_is $'box\nexample.test\n4321\n77'
	expect "$(cat /proc/sys/kernel/{hostname,domainname,msgmax} /proc/sys/net/ipv4/ip_default_ttl)" "$before"
}

@test "time offsets move the container's clocks" {
	edit_config '.linux.namespaces += [{type: "time"}] | .linux.timeOffsets.boottime.secs = 900000000'
	run -0 inside cut -d . -f 1 /proc/uptime
	((output >= 900000000))
}

@test "with no mount namespace listed the container is in the host's, until delete, but never at a sandbox level" {
	edit_config '.linux.namespaces -= [{type: "mount"}]'
	before=$(</proc/self/mountinfo)
	start_idle
	run -0 maisbx exec "$ID" sh -c 'readlink /proc/1/ns/mnt; ls /bin/probe; ! touch /file 2>/dev/null'
	output_is "$(readlink /proc/self/ns/mnt)"$'\n/bin/probe'
	findmnt "$ROOTFS/dev/shm"
	maisbx delete --force "$ID"
	expect "$(</proc/self/mountinfo)" "$before"
	run -1 inside missing-program
	expect "$(</proc/self/mountinfo)" "$before"
	run -0 inside --trust=trusted readlink /proc/self/ns/mnt
	output_lacks "$(readlink /proc/self/ns/mnt)"
}

@test "an ordinary user maps its subordinate ids, and runs with neither a cgroup nor a pid namespace" {
	make_user
	first=$(awk -F : '$1 == "tester" { print $2 }' /etc/subuid)
	set_command sh -c 'cat /proc/self/uid_map; id -u'
	edit_config ".linux.namespaces = [{type: \"mount\"}, {type: \"user\"}] | del(.hostname, .linux.resources)
		| .mounts = [{destination: \"/proc\", source: \"/proc\", options: [\"rbind\"]}, .mounts[1]] | .process.user.uid = 5
		| .linux.uidMappings = [{containerID: 0, hostID: $USER_ID, size: 1}, {containerID: 1, hostID: $first, size: 9}]
		| .linux.gidMappings = (.linux.uidMappings | .[0].hostID = $(id -g tester))"
	cp -a . "$USER_HOME/$ID"
	chown -hR tester: "$USER_HOME/$ID"
	run -0 as_user "$USER_MAISBX" run --bundle "$ID" "$ID"
	expect "$(xargs <<<"$output")" "0 $USER_ID 1 1 $first 9 5"
}

@test "in a user namespace a bind keeps its source's locked flags, and cannot shed one" {
	mkdir "$WORK/source"
	mount -t tmpfs -o nosuid,nodev,noatime tmpfs "$WORK/source"
	use_user_namespace
	bind "$WORK/source" /mnt bind,ro
	run -0 inside awk '$5 == "/mnt" { print $6 }' /proc/self/mountinfo
	output_is ro,nosuid,nodev,noatime
	edit_config '.mounts[-1].options += ["suid"]'
	run -1 inside true
	output_has "operation not permitted"
}
