#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

claim() { jq -r "$1" <<<"$claims"; }
in_it() { maisbx exec "$ID" "$@"; }
succeeds() { if "$@" >/dev/null 2>&1; then echo true; else echo false; fi; }
status_line() { in_it grep "^$1:" /proc/self/status | cut -f2; }

check_claims() {
	expect "$(in_it id -u)" "$(claim .user.uid)"
	expect "$(status_line NoNewPrivs)" "$(claim 'if .no_new_privileges then 1 else 0 end')"
	expect "$(status_line Seccomp)" "$(claim 'if .seccomp then 2 else 0 end')"
	bounding=$((16#$(status_line CapBnd)))
	expect "$(maisbx features | jq -c "[.linux.capabilities | to_entries[] | select($bounding / pow(2; .key) % 2 == 1).value]")" \
		"$(claim '.capabilities | tojson')"
	expect "$(succeeds in_it touch /open/new)" "$(claim '.read_only_root | not')"
	for path in /project /library /dev/shm; do
		expect "$path $(succeeds in_it mktemp -p $path)" "$path $(claim ".mounts[] | select(.path == \"$path\").writable")"
	done
	expect "$(in_it df -k /dev/shm | awk 'END { print $2 * 1024 }')" "$(claim '.mounts[] | select(.path == "/dev/shm").bytes')"
	expect "$(succeeds in_it sh -c 'test "${API_KEY%efgh}" = abcd')" "$(claim '.dropped_env == []')"
	expect "$(succeeds test "$(in_it readlink /proc/self/ns/net)" = "$(readlink /proc/self/ns/net)")" "$(claim '.network.mode == "host"')"
	in_it probe allocate "$(claim '.limits.memory_bytes / 1048576 - 16')"
	run -137 in_it probe allocate "$(claim '.limits.memory_bytes / 1048576 + 16')"
	# Last, as nothing need reap these.
	room=$(($(claim .limits.pids) - $(maisbx ps --format json "$ID" | jq length) - 1))
	expect "$(in_it probe forks 60)" $room
}

@test "what explain says of a bundle and of a container is what the container can do" {
	use_policy <<<'levels: {unknown: {memory: 48m, pids: 20, file_size: 4m}}'
	mkdir -m 777 "$WORK/project" "$ROOTFS/open"
	bind "$WORK/project" /project
	bind "$WORK/project" /library rbind,ro
	edit_config '.root.readonly = false | .process.noNewPrivileges = false | .process.env += ["API_KEY=abcdefgh"]
		| .linux.resources += {memory: {limit: 67108864, swap: 67108864}, pids: {limit: 30}}'
	for level in unknown oci; do
		if [[ $level == oci ]]; then edit_config '.linux.namespaces -= [{type: "network"}]'; fi
		start_idle --trust $level
		claims=$(maisbx explain --json --trust $level "$BUNDLE")
		expect "$(maisbx explain --json "$ID")" "$claims"
		check_claims
		maisbx update --pids-limit 10 "$ID"
		expect "$(maisbx explain --json "$ID" | jq .limits.pids)" 10
		maisbx delete --force "$ID"
	done
}

@test "explain puts its warnings first, and says why a level would refuse a bundle" {
	bind /etc /host
	grant CAP_SYS_ADMIN
	run -0 maisbx explain "$BUNDLE"
	expect "${lines[0]}" Warnings:
	warnings=${output%%At trust level*}
	for warning in CAP_SYS_ADMIN "the host's /etc" "no seccomp" "nothing limits its memory"; do expect_in "$warnings" "$warning"; done
	run -123 maisbx explain --trust unknown "$BUNDLE"
	output_has "would not start: trust level unknown refuses a bind of the host's /etc"
	[[ ! -e $AUDIT && ! -e $STATE ]]
	edit_config '.mounts[-1].source = $audit' --arg audit "$AUDIT"
	run -123 maisbx explain --trust unknown "$BUNDLE"
	output_has "audit log"
	run -1 maisbx explain nothing
	output_has "neither a container's ID nor a bundle"
}

@test "explain knows that a later remount makes a read-only mount, or one below it, writable" {
	tmpfs() { add_mount "{destination: \"$1\", type: \"tmpfs\", source: \"tmpfs\", options: $2}"; }
	for path in /m/a /m/a/deep/er /m/ab /m/c; do tmpfs $path '["ro"]'; done
	tmpfs /m/a '["remount", "rw"]'
	tmpfs /m/c '["remount", "ro"]'
	tmpfs /m/a/later '["ro"]'
	run -0 maisbx explain --json "$BUNDLE"
	json_is '[.mounts[] | select(.writable).path | select(startswith("/m/"))] | unique' '["/m/a","/m/a/deep/er"]'
}
