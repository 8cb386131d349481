#!/usr/bin/env bats
# What crosses a container's edge besides its streams: fds, readiness, seccomp listeners and interfaces.
# shellcheck disable=SC2016

load ../lib/helpers

PEER=(/usr/bin/python3 "$TOP/tests/lib/peer.py")
SOCKET=$BATS_TEST_TMPDIR/peer.sock

start_peer() {
	rm -f "$SOCKET"
	timeout 60 "${PEER[@]}" "$1" "$SOCKET" >"$WORK/peer" 2>&1 3>&- &
	peer=$!
	eventually test -S "$SOCKET"
}

peer_said() { [[ $(xargs <"$WORK/peer") == "$1" ]]; }
activated() { "${PEER[@]}" activate "$1" "${RUNTIME[@]}" "${@:2}" run "$ID"; }

notify_on() {
	edit_config '.linux.seccomp = {defaultAction: "SCMP_ACT_ALLOW", listenerPath: $path, listenerMetadata: "note",
		flags: ["SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV"], syscalls: [{names: $names, action: "SCMP_ACT_NOTIFY"}]}' --arg path "$SOCKET" --argjson names "$(as_json_array "$@")"
}

@test "--pidfd-socket gets the pidfd of a first process, and of an exec" {
	set_command sleep 600
	start_peer pidfd
	maisbx create --pidfd-socket "$SOCKET" "$ID" </dev/null &>/dev/null
	wait "$peer"
	peer_said "standard $(state_of pid)"
	start_peer pidfd
	maisbx exec --detach --pidfd-socket "$SOCKET" --pid-file "$WORK/pid" "$ID" sleep 600 </dev/null &>/dev/null
	wait "$peer"
	peer_said "setns $(<"$WORK/pid")"
	run -255 maisbx exec --pidfd-socket "$WORK/missing" "$ID" true
	output_has "send the pidfd to $WORK/missing"
}

@test "LISTEN_FDS go in only when LISTEN_PID is ours" {
	set_command sh -c 'echo $LISTEN_PID $LISTEN_FDS; head -n 1 <&3'
	run -0 activated unix
	output_is $'1 1\nactivated'
	LISTEN_PID=1 run ! activated unix
	expect "${lines[0]}" "sh: 3: Bad file descriptor"
}

@test "a sandbox level takes a passed file, but no directory and no socket of the host's network" {
	set_command sh -c 'head -n 1 <&3'
	run -0 activated unix --trust unknown
	output_is activated
	set_command true
	run -0 activated tcp --trust trusted
	run -1 activated tcp --trust unknown
	output_has "refuses fd 3: it is a socket"
	with_directory() { maisbx "$@" run --preserve-fds 1 "$ID" 3<"$WORK"; }
	run -0 with_directory
	run -1 with_directory --trust trusted
	output_has "refuses fd 3: it is a directory"
}

@test "READY=1 reaches NOTIFY_SOCKET with the main pid, start waits for it, and no other line passes" {
	start_peer manager
	set_command sh -c 'until [ -e /dev/shm/go ]; do sleep 0.05; done; probe notify "$0"; sleep 60' $'STOPPING=1\nREADY=1'
	export NOTIFY_SOCKET=$SOCKET
	create
	maisbx start "$ID" 3>&- &
	starter=$!
	eventually has_status running
	kill -0 $starter
	maisbx exec "$ID" touch /dev/shm/go
	wait $starter
	eventually peer_said "READY=1 MAINPID=$(state_of pid) BARRIER=1"
	maisbx delete --force "$ID"

	: >"$WORK/peer"
	set_command sh -c 'probe notify READY=1; sleep 60'
	"${RUNTIME[@]}" run "$ID" </dev/null 3>&- &
	eventually grep -qa "MAINPID=$!" "$WORK/peer"
	maisbx kill "$ID" KILL
	wait $! || true

	set_command true
	maisbx run --detach "$ID" </dev/null
	kill "$peer"
}

@test "a seccomp agent gets the state and answers a call, for init and exec, with or without sendmsg" {
	start_peer agent
	for also in chroot sendmsg; do
		notify_on mkdirat $also
		for privileges in true false; do
			edit_config ".process.noNewPrivileges = $privileges"
			run -0 inside probe call mkdirat 0 /dev/shm/new 0
			output_is EXDEV
		done
	done
	start_idle
	run -0 maisbx exec --pid-file "$WORK/pid" "$ID" probe call mkdirat 0 /dev/shm/new 0
	output_is EXDEV
	run -0 tail -n 1 "$WORK/peer"
	json_is '[.fds, .pid, .metadata, .state.pid, .state.status]' \
		"[[\"seccompFd\"],$(<"$WORK/pid"),\"note\",$(state_of pid),\"running\"]"
	kill "$peer"
}

@test "seccomp notify is refused without an agent, for write, and at a sandbox level" {
	notify_on mkdirat
	run -1 inside true
	output_has "linux.seccomp.listenerPath"
	run -1 inside --trust=trusted true
	output_has "refuses SCMP_ACT_NOTIFY"
	notify_on write
	run -1 inside true
	output_has "linux.seccomp.syscalls[0]: SCMP_ACT_NOTIFY cannot be used for the write syscall"
}

@test "a network device moves in, up, with its new name and its global addresses" {
	ip link add "$ID-a" mtu 1400 type veth peer name "$ID-b"
	ip address add 192.0.2.1/24 dev "$ID-a"
	ip address add 198.51.100.1/24 dev "$ID-a" scope link
	ip address add 2001:db8::1/64 dev "$ID-a"
	edit_config ".linux.netDevices = {\"$ID-a\": {name: \"lo\"}}"
	run -1 inside true
	output_has "already has an interface named lo"
	run -1 inside --trust=trusted true
	output_has "refuses linux.netDevices"
	edit_config ".linux.netDevices = {\"$ID-a\": {name: \"eth%d\"}, missing: {}}"
	run -1 inside true
	output_has "no interface named missing"
	edit_config 'del(.linux.netDevices.missing)'
	run -0 inside ip address show eth0
	[[ $output =~ UP.*mtu\ 1400.*192.0.2.1/24.*2001:db8::1/64 ]]
	output_lacks 198.51.100.1
	run ! ip link show "$ID-a"
}
