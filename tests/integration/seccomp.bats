#!/usr/bin/env bats

load ../lib/helpers

use_rules() { edit_config ".linux.seccomp = {defaultAction: \"SCMP_ACT_ALLOW\", syscalls: [$1]}"; }
use_profile() { edit_config ".linux.seccomp = $(<"$TOP/seccomp-profiles/$1.json")"; }

answers() {
	run -0 inside probe call "${@:2}"
	expect "${*:2}: $output" "${*:2}: $1"
}

# denies PROFILE: each line on fd 5 is an errno and a call, which must get another answer with no filter.
# shellcheck disable=SC2086
denies() {
	local errno call
	while read -r -u 5 errno call; do
		edit_config 'del(.linux.seccomp)'
		run -0 inside probe call $call
		[[ $output != "$errno" ]] || expect "$call is $errno without a filter" ""
		use_profile "$1"
		answers "$errno" $call
	done
}

@test "a rule denies its call with its errno, with or without no-new-privileges" {
	answers ok sync
	use_rules '{names: ["sync", "not_a_call"], action: "SCMP_ACT_ERRNO", errnoRet: 28}'
	answers ENOSPC sync
	edit_config '.process.noNewPrivileges = false | .process.user.uid = 5'
	answers ENOSPC sync
	inside grep -q 'NoNewPrivs:.0' /proc/self/status
}

@test "conditions on different arguments must all hold, and on one argument any" {
	use_rules '{names: ["kill"], action: "SCMP_ACT_ERRNO", args: [{index: 0, value: 77, op: "SCMP_CMP_EQ"},
		{index: 1, value: 6, valueTwo: 2, op: "SCMP_CMP_MASKED_EQ"}]},
		{names: ["getpgid"], action: "SCMP_ACT_ERRNO", args: [{index: 0, value: (77, 78), op: "SCMP_CMP_EQ"}]}'
	answers EPERM kill 77 3
	answers ESRCH kill 77 6
	answers ESRCH kill 78 3
	answers EPERM getpgid 77
	answers EPERM getpgid 78
	answers ESRCH getpgid 79
}

@test "a killing rule ends the process with SIGSYS" {
	use_rules '{names: ["sync"], action: "SCMP_ACT_KILL_PROCESS"}'
	run -159 inside probe call sync
}

@test "a call newer than the profile gets ENOSYS, and an older one the default action" {
	use_profile default
	edit_config '.linux.seccomp |= (.defaultErrnoRet = 1 | .syscalls[].names -= ["sync"])'
	answers EPERM sync
	answers ENOSYS 1000
}

@test "a compiled filter is reused, but never for another profile or when damaged" {
	use_rules '{names: ["sync"], action: "SCMP_ACT_ERRNO", errnoRet: 28}'
	answers ENOSPC sync
	entry=$(echo "$STATE"/.cache/*) inode=$(stat -c %i "$STATE"/.cache/*)
	answers ENOSPC sync
	expect "$(stat -c %i "$entry")" "$inode"
	truncate -s -8 "$entry"
	answers ENOSPC sync
	edit_config '.linux.seccomp.syscalls[0].errnoRet = 30'
	answers EROFS sync
}

@test "the default profile closes the kernel's riskiest doors, even to a capable process" {
	grant CAP_SYS_ADMIN
	denies default 5<<-'CALLS'
		EPERM unshare 0x10000000
		EPERM clone 0x10000011
		ENOSYS clone3
		EPERM keyctl 0 -3
		EPERM bpf
		EPERM userfaultfd 1
		EPERM perf_event_open
		EPERM mount
		EPERM setns
		ENOSYS io_uring_setup
		EPERM ioctl 0 0x5412
	CALLS
	answers ok socket 2 1
}

@test "the strict profile denies each call that an unfiltered process gets further with" {
	grant CAP_NET_RAW
	denies strict 5<<-'CALLS'
		EPERM ptrace 0
		EPERM process_vm_readv
		EPERM vmsplice 1
		EPERM name_to_handle_at
		EPERM unshare 0x10000000
		EPERM ioctl 0 0x5412
		EPERM ioctl 0 0x541c
		EPERM ioctl 0 0x100005412
		EPERM fchmodat 0 /dev/shm 04755
		EPERM socket 2 3 1
		EPERM socket 2 1 253
		EAFNOSUPPORT socket 17 3 0
		EAFNOSUPPORT socket 16 3 15
	CALLS
	for call in '1 1 0' '2 0x80801 6' '2 2 0' '16 3 0'; do
		# shellcheck disable=SC2086
		answers ok socket $call
	done
	answers ENOTTY ioctl 0 0x5413 </dev/null
}

# bats test_tags=guest
@test "the strict profile lets no 32-bit call through" {
	[[ $("$PROBE" i386 20) == ok ]] || skip "this kernel has no i386 calls: the guest runs it"
	run -0 inside probe i386 20
	output_is ok
	use_profile strict
	run -159 inside sh -c 'echo started; exec probe i386 20'
	output_is started
}
