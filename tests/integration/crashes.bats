#!/usr/bin/env bats

load ../lib/helpers

# Kills maisbx just before each call that changes something, in turn. Its children are left to cope.
kill_at_each_step() {
	local call count n steps=0
	strace -o "$WORK/trace" "${RUNTIME[@]}" "$@" </dev/null >"$WORK/output" 2>&1
	clean_up
	for call in mkdirat mknodat flock renameat renameat2 write clone clone3 recvmsg sendmsg fdatasync unlinkat exit_group; do
		count=$(grep -c "^$call(" "$WORK/trace" || true)
		for ((n = 1; n <= count; n++, steps++)); do
			echo "before $call number $n"
			strace -o /dev/null -e "inject=$call:signal=KILL:when=$n" "${RUNTIME[@]}" "$@" </dev/null >"$WORK/output" 2>&1 || true
			clean_up
		done
	done
	((steps > 30))
}

clean_up() {
	local directory
	for directory in "$STATE"/*/; do
		[[ ! -d $directory ]] || maisbx delete --force "$(basename "$directory")"
	done
	assert_nothing_left
	expect "$(findmnt -rn -o TARGET | grep "^$WORK" || true)" ""
}

@test "create killed at any step, then delete --force, leaves nothing and a log that verifies" {
	kill_at_each_step create "$ID"
	maisbx audit verify
}

@test "a sandbox killed at any step needs no delete" {
	clean_up() {
		eventually no_process_matches "maisbx.* --root $STATE"
		assert_nothing_left
	}
	kill_at_each_step sandbox --rootfs "$ROOTFS" -- true
	maisbx audit verify
}

@test "a delete that was killed at any step can be finished" {
	for call in flock pidfd_send_signal unlinkat; do
		for ((n = 1; ; n++)); do
			start_idle
			strace -o /dev/null -e "inject=$call:signal=KILL:when=$n" "${RUNTIME[@]}" delete --force "$ID" && break
			expect "$?" 137
			clean_up
		done
		((n > 1))
	done
}

@test "delete --force ends a container whose start is stuck in a hook" {
	edit_config '.hooks.startContainer = [{path: "/bin/sleep", args: ["sleep", "6030"]}]'
	create
	maisbx start "$ID" 3>&- &
	eventually pgrep -f '^sleep 6030'
	maisbx delete --force "$ID"
	wait $! || true
	assert_nothing_left
}

@test "an interrupt during set-up ends run, starts nothing and leaves nothing" {
	edit_config '.hooks.prestart = [{path: "/bin/sleep", args: ["sleep", "6031"]}]'
	set_command echo ran
	"${RUNTIME[@]}" run "$ID" >"$WORK/output" 3>&- &
	eventually pgrep -f '^sleep 6031'
	kill -TERM $!
	wait $! || code=$?
	expect "$code:$(<"$WORK/output")" 143:
	assert_nothing_left
}

@test "of parallel creates with one ID, exactly one succeeds" {
	for n in {1..8}; do
		(maisbx create "$ID" && touch "$WORK/won-$n") </dev/null >"$WORK/output-$n" 2>&1 &
		racers+=($!)
	done
	wait "${racers[@]}" || true
	expect "$(find "$WORK" -name 'won-*' | wc -l)" 1
	has_status created
}

@test "a process that merely has the recorded pid gets no signal" {
	start_idle
	pid=$(state_of pid)
	cp "$STATE/$ID/maisbx.json" "$WORK/true.json"
	jq '.init.start_time += 1' "$WORK/true.json" >"$STATE/$ID/maisbx.json"
	has_status stopped
	run -1 maisbx kill "$ID" KILL
	output_has "not running"
	jq '.boot_id = "another"' "$WORK/true.json" >"$STATE/$ID/maisbx.json"
	maisbx kill --all "$ID" KILL
	kill -0 "$pid"
	cp "$WORK/true.json" "$STATE/$ID/maisbx.json"
	has_status running
}

@test "state from a later format is refused by its version" {
	create
	cp "$STATE/$ID/maisbx.json" "$WORK/true.json"
	jq '.version = 2' "$WORK/true.json" >"$STATE/$ID/maisbx.json"
	run -1 maisbx state "$ID"
	cp "$WORK/true.json" "$STATE/$ID/maisbx.json"
	output_has "version: is 2, and this maisbx reads 1"
}

@test "another runtime's state in the same root is neither listed nor deleted" {
	mkdir -p "$STATE/foreign"
	echo '{}' >"$STATE/foreign/state.json"
	run -0 maisbx list --quiet
	output_is ""
	maisbx delete --force foreign
	run -1 maisbx run foreign
	output_has "already exists"
	rm "$STATE/foreign/state.json"
	rmdir "$STATE/foreign"
}

@test "a failure of init is reported whether it comes before our next message, or leaves that unread" {
	edit_config '.linux.sysctl = {"net.ipv4.absent": "1"}'
	for slow in rt_sigpending pivot_root; do
		run -1 strace -f -o /dev/null -e "inject=$slow:delay_enter=200ms" -e inject=fdatasync:delay_enter=400ms "${RUNTIME[@]}" run "$ID"
		output_has net.ipv4.absent
	done
}

@test "a boot id that cannot be read is an error, and not a reboot that loses the container" {
	failing() { strace -o /dev/null -P /proc/sys/kernel/random/boot_id -e inject=openat:error=EMFILE "${RUNTIME[@]}" "$@"; }
	run -1 failing run "$ID"
	output_has "read the boot id"
	start_idle
	run -1 failing delete --force "$ID"
	output_has "read the boot id"
	has_status running
}

@test "a watcher that cannot let go of our streams ends, and delete then leaves nothing" {
	set_command true
	# strace counts for each process, and only the watcher replaces all three streams.
	run -0 strace -f -Y -o "$WORK/trace" -e trace=dup2,dup3 -e inject=dup2,dup3:error=EIO:when=3 "${RUNTIME[@]}" run --detach "$ID"
	expect "$(grep INJECTED "$WORK/trace" | grep -o '<maisbx[^>]*>')" "<maisbx-watch>"
	grep -q '<maisbx-watch> +++ exited with 1 ' "$WORK/trace"
	maisbx delete "$ID"
	expect "$(records -r 'select(.event == "outcome") | .status')" unknown
	assert_nothing_left
}

@test "a child that cannot name its sibling says so, and leaves nothing" {
	use_user_namespace
	run -1 strace -f -o /dev/null -e inject=sendmsg:error=ENOMEM:when=1 "${RUNTIME[@]}" run "$ID"
	output_has "cannot allocate memory"
}

@test "a child that is killed before it names its sibling is missed at once, and leaves nothing" {
	use_user_namespace
	run -1 timeout --signal KILL 20 strace -f -o /dev/null -e inject=sendmsg:signal=KILL:when=1 "${RUNTIME[@]}" run "$ID"
	output_has "killed by SIGKILL during set-up"
}
