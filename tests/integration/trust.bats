#!/usr/bin/env bats
# Trust levels under runc's commands, as an engine meets them.
# shellcheck disable=SC2016

load ../lib/helpers

# A config that asks for no confinement at all.
loosen() {
	grant CAP_SYS_ADMIN
	edit_config '.root.readonly = false | .process.noNewPrivileges = false | del(.linux.maskedPaths, .linux.readonlyPaths)'
	add_mount '{destination: "/scratch", type: "tmpfs"}'
}

limits_of_init() {
	local names=(memory/memory.limit_in_bytes pids/pids.max cpu/cpu.cfs_quota_us)
	if is_cgroup_v2; then names=(memory.max pids.max cpu.max); fi
	(cd "/proc/$(state_of pid)/root/sys/fs/cgroup" && cut -d ' ' -f 1 "${names[@]}" | xargs)
}

@test "each level has the limits of its row in the table" {
	loosen
	while read -r -u 5 level memory pids quota file_mib; do
		start_idle --trust "$level"
		expect "$(limits_of_init)" "$((memory << 20)) $pids $quota"
		expect "$(awk '/file size/ && !/core/ { print $5 }' "/proc/$(state_of pid)/limits")" $((file_mib << 20))
		run -0 maisbx exec "$ID" stat -f -c '%b * %S' /scratch
		expect $((output)) $((file_mib << 20))
		maisbx delete --force "$ID"
	done 5<<-'TABLE'
		untrusted 512 100 100000 100
		unknown 1024 256 200000 256
		trusted 4096 1024 400000 1024
	TABLE
}

@test "a sandbox level takes away what a loose config gave, and oci does not" {
	loosen
	look() {
		inside --trust="$1" id -u
		inside --trust="$1" probe call mkdirat 0 "/etc/$1" 0755
		inside --trust="$1" probe call sethostname /x 2
		inside --trust="$1" probe call ptrace 0
		inside --trust="$1" probe call keyctl 0 -3
		inside --trust="$1" grep -c 'NoNewPrivs:.1' /proc/self/status || true
	}
	expect "$(look oci | xargs)" "0 ok ok ok ok 0"
	expect "$(look trusted | xargs)" "0 EROFS EPERM ok EPERM 1"
	expect "$(look unknown | xargs)" "1000 EROFS EPERM EPERM EPERM 1"
	expect "$(look untrusted | xargs)" "1000 EROFS EPERM EPERM EPERM 1"
}

# bats test_tags=guest
@test "no mount option gives a sandbox level's root its cgroup, its /sys or a second /proc to write" {
	limit=/sys/fs/cgroup/pids/pids.max
	if is_cgroup_v2; then limit=/sys/fs/cgroup/pids.max; fi
	cp config.json plain.json
	# Opening is enough, and changes nothing.
	opens() { inside --trust="$1" sh -c '(: >>"$0") 2>&1 | grep -o "Read-only.*" || echo opened' "$2"; }
	while read -r -u 5 path filter; do
		cp plain.json config.json
		edit_config "$filter" --arg directory "${path%/*}"
		expect "$filter: $(opens oci "$path"), $(opens trusted "$path")" "$filter: opened, Read-only file system"
	done 5<<-TABLE
		$limit (.mounts[] | select(.type == "cgroup").options) = ["rw"]
		$limit (.mounts[] | select(.type == "cgroup").options) = ["rrw"]
		$limit .mounts += [{destination: \$directory, options: ["remount", "rw"]}]
		$limit .mounts += [{destination: \$directory, options: ["remount", "rrw"]}]
		/sys/class/net/lo/mtu (.mounts[] | select(.type == "sysfs").options) = ["rw"]
		/other/sys/kernel/shmmax .mounts += [{destination: "/other", type: "proc", source: "proc"}]
	TABLE
}

@test "rrw or a remount makes a read-only bind writable only at oci, and explain says so" {
	mkdir "$WORK/shared"
	bind "$WORK/shared" /first rbind,ro,rrw
	bind "$WORK/shared" /second rbind,ro
	add_mount '{destination: "/second", options: ["remount", "rw"]}'
	writable() { maisbx explain --trust "$1" --json "$BUNDLE" | jq -c '[.mounts[] | select(.host_path).writable]'; }
	expect "$(writable trusted) $(writable oci)" "[false,false] [true,true]"
	for path in /first /second; do
		expect "$(inside --trust=trusted probe call mkdirat 0 "$path$path" 0755)" EROFS
		expect "$(inside --trust=oci probe call mkdirat 0 "$path$path" 0755)" ok
	done
}

@test "where the config is stricter, the config stays" {
	edit_config '.linux.resources += {memory: {limit: 67108864}, pids: {limit: 7}, cpu: {quota: 5000}}
		| .linux.seccomp = {defaultAction: "SCMP_ACT_ALLOW", syscalls: [{names: ["getpgid"], action: "SCMP_ACT_ERRNO"}]}'
	start_idle --trust unknown
	expect "$(limits_of_init)" "67108864 7 5000"
	expect "$(maisbx exec "$ID" probe call getpgid) $(maisbx exec "$ID" probe call ptrace 0)" "EPERM EPERM"
}

@test "neither exec nor update loosens a level" {
	start_idle --trust untrusted
	run -0 maisbx --trust oci exec --user 0 --cap CAP_SYS_ADMIN --no-new-privs=false "$ID" \
		grep -E '^(Uid|CapBnd|NoNewPrivs)' /proc/self/status
	expect "$(xargs <<<"$output")" "Uid: 1000 1000 1000 1000 CapBnd: 0000000000000000 NoNewPrivs: 1"
	maisbx update --memory 8g --memory-swap -1 --pids-limit -1 --cpu-quota -1 "$ID"
	expect "$(limits_of_init)" "536870912 100 100000"
}

@test "an update of the CPU period or quota alone keeps the other" {
	edit_config '.linux.resources.cpu = {quota: 10000, period: 100000}'
	start_idle --trust unknown
	maisbx update --cpu-period 200000 "$ID"
	expect "$(limits_of_init)" "1073741824 256 10000"
	maisbx update --cpu-quota 900000 "$ID"
	expect "$(limits_of_init)" "1073741824 256 400000"
}

@test "the level comes from the flag, else the program's name, and an annotation only tightens it" {
	level_of() { "$@" run "$ID" && records -r 'select(.trust) | .trust' | tail -n 1; }
	set_command true
	ln -s "$MAISBX" "$WORK/maisbx-unknown"
	expect "$(level_of maisbx)" oci
	expect "$(level_of "$WORK/maisbx-unknown" "${RUNTIME[@]:1}")" unknown
	expect "$(level_of "$WORK/maisbx-unknown" "${RUNTIME[@]:1}" --trust trusted)" trusted
	edit_config '.annotations["dev.maisbx.trust"] = "trusted"'
	expect "$(level_of maisbx)" trusted
	expect "$(level_of maisbx --trust untrusted)" untrusted
}

@test "a sandbox level refuses the host's namespaces and added devices, and records that" {
	cp config.json "$WORK/plain.json"
	while IFS='~' read -r -u 5 change text; do
		jq "$change" "$WORK/plain.json" >config.json
		inside true
		run -1 inside --trust=unknown true
		output_has "maisbx: trust level unknown refuses $text"
		expect "$(records -r .reason | tail -n 1)" "${output#maisbx: }"
	done 5<<-'CASES'
		.linux.namespaces -= [{type: "pid"}]~the host's pid namespace
		.linux.namespaces -= [{type: "network"}]~the host's network namespace
		.linux.namespaces[1].path = "/proc/self/ns/net"~the host's network namespace
		.linux.devices = [{path: "/dev/extra", type: "c", major: 1, minor: 200}]~the added device /dev/extra
	CASES
}

@test "a sandbox level refuses a bind of an engine's socket or a sensitive path, also through a symlink" {
	mkdir -p "$WORK/project/.ssh"
	touch "$WORK/docker.sock"
	ln -s docker.sock "$WORK/innocent"
	cp config.json "$WORK/plain.json"
	for source in / /etc /run /sys/kernel "$WORK/project/.ssh" "$WORK/docker.sock" "$WORK/innocent"; do
		cp "$WORK/plain.json" config.json
		rm -rf "$ROOTFS/shared"
		bind "$source" /shared rbind,rro
		inside true
		run -1 inside --trust=trusted true
		output_has "maisbx: trust level trusted refuses a bind of the host's $(realpath "$source"): "
	done
}

@test "a bind of an ordinary directory works, but does not show the audit key or the state in it" {
	bind "$WORK" /shared rbind,rro
	look='ls /shared/bundle/config.json; find /shared/audit /shared/state -name "*.json" | wc -l'
	run -0 inside sh -c "$look"
	((lines[1] > 0))
	run -0 inside --trust=trusted sh -c "$look"
	output_is $'/shared/bundle/config.json\n0'
	bind "$AUDIT/private-key.json" /key bind
	run -1 inside --trust=trusted true
	output_has "which is maisbx's own"
}

@test "a level without a network has none, however an engine attaches one" {
	attach='ip link add outer type veth peer name inner netns "$pid" && nsenter -t "$pid" -n ip link set inner up'
	links() { maisbx exec "$ID" ip -o link show up | grep -c inner; }
	finish() { ip link delete outer 2>/dev/null || true; maisbx delete --force "$ID"; }
	set_command sleep 600
	for level in trusted:1 unknown:0; do
		edit_config 'del(.hooks)'
		create --trust "${level%:*}"
		pid=$(state_of pid) sh -c "$attach"
		expect "$(links)" "${level#*:}"
		nsenter -t "$(state_of pid)" -n ip link set inner up
		maisbx start "$ID"
		expect "$(nsenter -t "$(state_of pid)" -n ip -o link show up | grep -c inner)" "${level#*:}"
		finish
		edit_config '.hooks.prestart = [{path: "/bin/sh", args: ["sh", "-c", "pid=$(jq .pid); " + $attach]}]' --arg attach "$attach"
		start_idle --trust "${level%:*}"
		expect "$(links)" "${level#*:}"
		finish
	done
}

@test "a detached container ends at its level's timeout, unless an exec made it a session" {
	ID=$ID-session start_idle --trust untrusted
	maisbx exec "$ID-session" true
	start_idle --trust untrusted
	sleep 25
	has_status running
	eventually has_status stopped
	ID=$ID-session has_status running
	maisbx delete "$ID"
	expect "$(records 'select(.event == "outcome") | [.status, .signal, .message]' | tail -n 1)" '["timeout",9,"stopped at the timeout of 30 s"]'
}

@test "an exec whose verdict demotes takes its container with it" {
	use_policy <<<'levels: {unknown: {verdicts: {high: demote}}}'
	add_python
	edit_config '.linux.resources.pids.limit = 200'
	start_idle --trust unknown
	maisbx update --memory 128m "$ID"
	maisbx exec "$ID" python3 -c 'print(1)'
	expect "$(limits_of_init)" "134217728 200 200000"
	run -0 --separate-stderr maisbx exec "$ID" python3 -c "$HIGH_CODE"
	output_is 42
	stderr_has "running as untrusted (verdict high)"
	expect "$(limits_of_init)" "134217728 100 100000"
}

# bats test_tags=guest
@test "a demotion that the container's memory does not fit changes nothing, and is recorded" {
	add_python
	use_policy <<<'levels: {unknown: {memory: 200m, verdicts: {high: demote, unscanned: demote}}, untrusted: {memory: 32m}}'
	add_mount '{destination: "/held", type: "tmpfs"}'
	start_idle --trust unknown
	maisbx exec "$ID" dd if=/dev/zero of=/held/file bs=1M count=48
	run -255 maisbx exec "$ID" python3 -c "$HIGH_CODE"
	output_has "MiB of memory, and that level allows 32 MiB"
	expect "$(limits_of_init) $(state_of status)" "209715200 256 200000 running"
	expect "$(records 'select(.action == "exec") | [.decision, .trust]' | tail -n 1)" '["refused","unknown"]'
	maisbx exec "$ID" rm /held/file
	maisbx exec "$ID" python3 -c "$HIGH_CODE"
	expect "$(limits_of_init)" "33554432 100 100000"
}

@test "a container that is demoted as it is created gets the strict seccomp profile too" {
	use_policy <<<'levels: {trusted: {verdicts: {unscanned: demote}}}'
	expect "$(inside --trust=trusted probe call ptrace 0)" ok
	expect "$(inside --trust=trusted awk 'BEGIN { system("probe call ptrace 0") }')" EPERM
}

@test "a sandbox level masks what the engines do, and oci only what the config says" {
	edit_config 'del(.linux.maskedPaths)'
	expect "$(inside --trust=trusted wc -c /proc/interrupts)" "0 /proc/interrupts"
	(($(inside wc -l /proc/interrupts | cut -d ' ' -f 1) > 1))
}

@test "a container whose state has only the keys of the first release keeps its level" {
	start_idle --trust unknown
	jq '{version, id, bundle, rootfs, created, boot_id, audit_dir, trust, demoted, namespaces, owns_pid_namespace,
		keeps_keyring, cgroup, init, scope: (.scope | {unit, slice, of_user}), overrides: (.overrides | del(.output_bytes))}' \
		"$STATE/$ID/maisbx.json" >"$WORK/state.json"
	mv "$WORK/state.json" "$STATE/$ID/maisbx.json"
	run -0 maisbx exec --user 0 "$ID" id -u
	output_is 1000
	maisbx update --memory 8g "$ID"
	expect "$(limits_of_init)" "1073741824 256 200000"
}
