#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

@test "exec passes on input, output and the exit code, and its flags end at the ID" {
	start_idle
	run -9 maisbx exec --env A=1 -e A=2 --cwd /tmp "$ID" sh -c 'cat; echo "$A $PWD $1"; exit 9' - --user <<<in
	output_is $'in\n2 /tmp --user'
}

@test "exec is confined as the container is" {
	edit_config '.linux.seccomp = {defaultAction: "SCMP_ACT_ALLOW", syscalls: [{names: ["sync"], action: "SCMP_ACT_ERRNO"}]}'
	start_idle
	pid=$(state_of pid)
	maisbx exec --detach --pid-file "$WORK/pid" "$ID" sleep 600 >"$WORK/output" 2>&1
	for file in cgroup limits; do cmp "/proc/$pid/$file" "/proc/$(<"$WORK/pid")/$file"; done
	pattern='^(Uid|Gid|Groups|Cap...|NoNewPrivs|Seccomp|Umask|SigBlk|SigIgn):'
	expect "$(grep -E "$pattern" "/proc/$(<"$WORK/pid")/status")" "$(grep -E "$pattern" "/proc/$pid/status")"
	run -0 maisbx exec "$ID" probe call sync
	output_is EPERM
}

@test "exec --process takes a whole process, with a terminal" {
	start_idle
	jq -n '{args: ["/bin/sh", "-c", "echo $A $(/bin/tty) $(/bin/id -u)"], env: ["A=1"], cwd: "/", user: {uid: 5, gid: 5},
		terminal: true}' >"$WORK/process.json"
	"$PROBE" console "$WORK/socket" >"$WORK/seen" &
	eventually test -S "$WORK/socket"
	run -0 maisbx exec --process "$WORK/process.json" --detach --console-socket "$WORK/socket" "$ID"
	wait $!
	expect "$(tr -d '\r' <"$WORK/seen")" "1 /dev/pts/0 5"
}

@test "an exec that cannot start exits with 255 and writes no pid file" {
	printf '#!/nowhere\n' >"$ROOTFS/script"
	chmod +x "$ROOTFS/script"
	start_idle
	for program in nowhere /etc /script; do
		run -255 maisbx exec --detach --pid-file "$WORK/pid" "$ID" "$program"
		[[ $output == "maisbx: exec"*"$program"* ]]
		[[ ! -e $WORK/pid ]]
	done
}

@test "exec works in a created container, and not in a paused or stopped one" {
	create
	maisbx exec "$ID" true
	maisbx pause "$ID"
	run -255 maisbx exec "$ID" true
	output_has "cannot exec in a paused container"
	maisbx kill "$ID" KILL
	eventually has_status stopped
	run -255 maisbx exec "$ID" true
	output_has "cannot exec in a stopped container"
}

@test "exec returns while a child of its process still holds the output" {
	start_idle
	run -0 maisbx exec "$ID" sh -c 'sleep 6024 & echo done'
	output_is "done"
	eventually pgrep -f '^sleep 6024'
}

@test "exec into a gVisor sandbox is refused and recorded, as it would run on the host's kernel" {
	is_running() { maisbx list | grep -q running; }
	for isolation in namespaces gvisor; do
		"${RUNTIME[@]}" sandbox --isolation $isolation -- sleep 60 </dev/null 3>&- &
		eventually is_running
		run maisbx exec "$(maisbx list --quiet)" cat /proc/version
		kill -KILL $!
		wait $! || true
		[[ $isolation == gvisor ]] || output_is "$(</proc/version)"
		eventually no_process_matches "maisbx.* --root $STATE"
	done
	expect "$status" 255
	output_has "a sandbox under gVisor takes no exec"
	expect "$(records 'select(.action == "exec") | [.decision, .isolation]' | xargs)" "[allowed,namespaces] [refused,gvisor]"
}

@test "an exec that the container stops as it starts fails, and leaves the lock free" {
	set_command sh -c 'while :; do kill -STOP -1; done'
	create --trust unknown
	maisbx start "$ID"
	# One may get through, and then be stopped as a program.
	is_held_up() { maisbx exec --detach "$ID" true >"$WORK/said" 2>&1 </dev/null 3>&- || grep "held up as it started" "$WORK/said"; }
	fails_for_that() { [[ $(is_held_up) ]]; }
	eventually fails_for_that
	maisbx update --memory 128m "$ID"
}

# bats test_tags=guest
@test "at a sandbox level each exec has its own usage and limit events, and finds the container's limits" {
	use_policy <<<'levels: {unknown: {memory: 128m, pids: 20}}'
	start_idle --trust unknown
	maisbx exec "$ID" sh -c 'probe allocate 48; probe forks 5'
	run -137 maisbx exec "$ID" probe allocate 200
	maisbx exec "$ID" probe forks 30
	maisbx exec "$ID" true
	run -0 records -s 'map(select(.event == "outcome"))'
	json_is 'map([.status, .denied])' '[["ok",[]],["memory",["limit:memory"]],["ok",["limit:pids"]],["ok",[]]]'
	json_is '[.[0, 3].usage | [.memory_peak_bytes > 48 * 1048576, .pids_peak > 5]]' '[[true,true],[false,false]]'
	json_is '.[1].usage.cpu_ms > .[3].usage.cpu_ms and .[3].usage.cpu_ms >= 0' true
	own='cd /sys/fs/cgroup; cat ./$(sed -n "s/^0:://p" /proc/self/cgroup)/memory.max 2>/dev/null ||
		cat memory/$(sed -n "s/.*:memory://p" /proc/self/cgroup)/memory.limit_in_bytes'
	expect "$(maisbx exec "$ID" sh -c "$own")" $((128 << 20))
	maisbx update --memory 64m "$ID"
	expect "$(maisbx exec "$ID" sh -c "$own")" $((64 << 20))
}
