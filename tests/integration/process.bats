#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

status_lines() { awk -v names="^($1):" '$0 ~ names { $1 = $1; print }' <<<"$output"; }

@test "the process has its user, groups, umask and working directory" {
	edit_config '.process.user = {uid: 12, gid: 34, additionalGids: [56, 78], umask: 63} | .process.cwd = "/made/for/it"'
	run -0 inside sh -c 'id -u; id -G; umask; pwd; echo reopened >/dev/stdout'
	output_is $'12\n34 56 78\n0077\n/made/for/it\nreopened'
}

@test "the environment is the config's alone, where the last entry wins and HOME comes from the image" {
	edit_config '.process.env = ["A=1", "AB=2", "A=3"]'
	HOST_SECRET=x run -0 inside /bin/env
	output_is $'AB=2\nA=3\nHOME=/root'
}

@test "a capability is there only when it is granted, and the inheritable set stays empty" {
	run -1 inside chown 5 /dev/shm
	output_has "Operation not permitted"
	grant CAP_CHOWN
	run -0 inside sh -c 'chown 5 /dev/shm && cat /proc/self/status'
	expect "$(status_lines 'CapInh|CapEff|CapBnd')" \
		$'CapInh: 0000000000000000\nCapEff: 0000000020000421\nCapBnd: 0000000020000421'
}

@test "an ambient capability reaches a user other than root" {
	edit_config '.process.user.uid = 12 | .process.capabilities += {inheritable: ["CAP_KILL"], ambient: ["CAP_KILL"]}'
	run -0 inside cat /proc/self/status
	expect "$(status_lines CapEff)" "CapEff: 0000000000000020"
}

@test "no-new-privileges keeps a setuid program from changing user" {
	cp "$PROBE" "$ROOTFS/setuid"
	chmod 4755 "$ROOTFS/setuid"
	edit_config '.process.user.uid = 12'
	run -0 inside /setuid call setuid 0
	output_is EPERM
	edit_config '.process.noNewPrivileges = false'
	run -0 inside /setuid call setuid 0
	output_is ok
}

@test "an rlimit bites" {
	edit_config '.process.rlimits = [{type: "RLIMIT_NOFILE", soft: 4, hard: 20}]'
	run -0 inside probe call dup3 1 4 0
	output_is EBADF
	run -0 inside probe call dup3 1 3 0
	output_is ok
}

@test "the OOM score, scheduler, I/O priority, personality and memory policy are set" {
	edit_config '.process += {oomScoreAdj: 321, scheduler: {policy: "SCHED_BATCH", nice: 7},
		ioPriority: {class: "IOPRIO_CLASS_BE", priority: 6}} | .linux.personality.domain = "LINUX32"'
	run -0 inside sh -c 'cat /proc/self/oom_score_adj; cut -d " " -f 19,41 /proc/self/stat; ionice -p $$; uname -m'
	expect "${lines[*]:0:3}" "321 7 3 best-effort: prio 6"
	[[ ${lines[3]} != "$(uname -m)" ]]
	[[ -e /proc/self/numa_maps ]] || return 0
	edit_config '.linux.memoryPolicy = {mode: "MPOL_BIND", nodes: "0"}'
	inside grep -q bind:0 /proc/self/numa_maps
}

@test "the process starts with default signals, in its own session, on every CPU" {
	set_command cat /proc/self/status
	run -0 env --ignore-signal=PIPE,CHLD,USR1 --block-signal=USR2 taskset -c 0 "${RUNTIME[@]}" run "$ID"
	expect "$(status_lines 'NSsid|SigBlk|SigIgn')" $'NSsid: 1\nSigBlk: 0000000000000000\nSigIgn: 0000000000000000'
	output_has "$(grep Cpus_allowed_list /proc/self/status)"
}

@test "the process has its own session keyring, unless --no-new-keyring" {
	edit_config 'del(.linux.maskedPaths)'
	run -0 inside cat /proc/keys
	output_has "_ses.$ID"
	run -0 maisbx run --no-new-keyring "$ID-b"
	output_lacks "_ses.$ID-b"
}

# bats test_tags=guest
@test "an AppArmor profile confines the process, and an unknown one is an error" {
	edit_config '.process.apparmorProfile = "maisbx-test"'
	run -1 inside cat /etc/passwd
	output_has process.apparmorProfile
	needs_guest "loading a profile would change this machine"
	apparmor_parser --replace <<<'profile maisbx-test flags=(attach_disconnected) { file, signal, deny /etc/passwd r, }'
	run -1 inside cat /etc/passwd
	output_has "Permission denied"
	start_idle
	run -1 maisbx exec "$ID" cat /etc/passwd
	output_has "Permission denied"
	maisbx exec --apparmor unconfined "$ID" cat /etc/passwd
}

@test "a user other than root can run a program by a capability alone" {
	cp "$ROOTFS/bin/busybox" "$ROOTFS/true"
	chmod 700 "$ROOTFS/true"
	edit_config '.process.user.uid = 1000'
	run -1 inside /true
	output_has "permission denied"
	grant CAP_DAC_OVERRIDE
	inside /true
}
