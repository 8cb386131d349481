#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

refused_with() {
	run -1 maisbx run "$ID"
	expect "${#lines[@]}" 1
	output_has "$1"
	[[ ! -e $STATE && ! -e $AUDIT && ! -e $ROOTFS/proc ]]
}

@test "a wrong value gets one line with its JSON path, before any side effect" {
	cp config.json "$WORK/good.json"
	while IFS='~' read -r -u 5 change text; do
		jq "$change" "$WORK/good.json" >config.json
		refused_with "$text"
	done 5<<-'CASES'
		del(.process)~process: is required
		del(.root)~root: is required
		.root.path = "nowhere"~root.path:
		.root.readonly = "yes"~root.readonly:
		.process.args = []~process.args:
		.process.args = "sh"~process.args:
		.process.args = ["a\u0000b"]~process.args[0]:
		.process.cwd = "relative"~process.cwd:
		.process.env += ["NO_VALUE"]~process.env[2]:
		.process.user.uid = -1~process.user.uid:
		.process.user.uid = 4294967295~process.user.uid:
		.process.user.gid = 1.5~process.user.gid:
		.process.rlimits[0].soft = 9999~process.rlimits[0]
		.process.rlimits += .process.rlimits~process.rlimits
		.process.selinuxLabel = "a:b:c"~process.selinuxLabel: selinux label is specified, but selinux is disabled
		.linux.seccomp = {syscalls: [{names: ["acct"], action: "SCMP_ACT_KILL"}]}~linux.seccomp.defaultAction: is required
		.linux.netDevices = {"a/b": {}}~an interface's name has up to 15 bytes
		.mounts[1].destination = 7~mounts[1].destination:
		.mounts += [{destination: "/x", options: ["bind"]}]~mounts[7]: a bind mount needs a source
		.mounts += [{destination: "/proc/self/attr", type: "tmpfs"}]~mounts[7].destination:
		.hooks.prestart = [{path: "relative"}]~hooks.prestart[0].path:
		.linux.namespaces[2].type = "nets"~linux.namespaces[2].type:
		.linux.namespaces += [{type: "pid"}]~linux.namespaces: pid is listed twice
		.linux.namespaces[1].path = "/proc/self/ns/ipc"~linux.namespaces:
		.linux.namespaces -= [{type: "uts"}]~hostname:
		.linux.namespaces += [{type: "user"}]~linux.namespaces: a new user namespace needs
		.linux.sysctl = {"kernel.core_pattern": "x"}~linux.sysctl["kernel.core_pattern"]:
		.linux.sysctl = {"net/../kernel/core_pattern": "x"}~linux.sysctl[
		.linux.namespaces[1].path = "/proc/self/ns/net" | .linux.sysctl = {"net.ipv4.ip_forward": "1"}~the host's namespace
		.linux.cgroupsPath = "/a/../.."~linux.cgroupsPath:
		.linux.resources.memory = {limit: 9000000, swap: 8000000}~linux.resources.memory.swap:
		.linux.resources.unified = {"../pids.max": "1"}~linux.resources.unified
		.linux.seccomp = {defaultAction: "SCMP_ACT_MAYBE"}~linux.seccomp.defaultAction:
		.linux.intelRdt = {closID: "x"}~linux.intelRdt: is not supported
		.annotations = {"dev.maisbx.trust": "total"}~annotations["dev.maisbx.trust"]:
	CASES
}

@test "a file that is not a JSON object is refused with the place" {
	printf '{\n  "root": {"path": "rootfs"},\n  "process": oops\n}' >config.json
	refused_with "line 3"
	printf '%s' '{"annotations": {"\udc00": "a", "\udc01": "b"}}' >config.json
	refused_with "the key appears twice"
	: >config.json
	refused_with "config.json"
	echo '[]' >config.json
	refused_with "object"
	rm config.json
	refused_with "config.json: no such file or directory"
}

@test "size, nesting and the long lists have stated limits" {
	cp config.json "$WORK/good.json"
	while IFS='~' read -r -u 5 change text; do
		jq -c "$change" "$WORK/good.json" >config.json
		refused_with "$text"
	done 5<<-'CASES'
		.mounts = [range(100001) | {}]~mounts: has 100001 entries; the limit is 100000
		.linux.resources.devices = [range(16385) | {}]~devices: has 16385 entries; the limit is 16384
		.linux.seccomp = {defaultAction: "SCMP_ACT_ALLOW", syscalls: [{names: [range(8193) | "acct"], action: "SCMP_ACT_LOG"}]}~the limit is 8192
	CASES
	printf '{"a":%.0s' {1..100} >config.json
	refused_with "64"
	head -c 17000000 /dev/zero | tr '\0' ' ' >config.json
	refused_with "16 MiB"
}

@test "a BOM, CRLF, unknown fields and nulls are fine" {
	set_command echo fine
	edit_config '.future = {a: [1]} | .process.future = 1 | .hooks = null | .linux.seccomp = {}
		| .process.user.additionalGids = null | .linux.resources.memory = {limit: null}'
	sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' config.json
	run -0 maisbx run "$ID"
	output_is fine
}
