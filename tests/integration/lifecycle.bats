#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

@test "run passes on output, input and the exit code, and deletes the container" {
	run -7 --separate-stderr inside sh -c 'cat; echo warning >&2; exit 7' <<<hello
	output_is hello
	stderr_has warning
	assert_nothing_left
}

@test "run copies more input and output than a pipe holds, unchanged" {
	head -c 5000000 /dev/urandom >"$WORK/data"
	inside cat <"$WORK/data" >"$WORK/copy"
	cmp "$WORK/data" "$WORK/copy"
}

@test "run ends when the reader of its output goes away" {
	set_command sh -c 'yes; true'
	run -0 bash -c '"$@" | head -n 1' - "${RUNTIME[@]}" run "$ID"
	output_is y
}

@test "run passes on signals, and returns 128 plus the one that killed" {
	set_command sh -c 'trap "echo caught" USR1; echo ready; while true; do sleep 0.1; done'
	"${RUNTIME[@]}" run "$ID" >"$WORK/output" &
	eventually grep -q ready "$WORK/output"
	kill -USR1 $!
	eventually grep -q caught "$WORK/output"
	maisbx kill "$ID" KILL
	wait $! || code=$?
	expect "$code" 137
}

@test "run --keep leaves a stopped container, and --detach a running one" {
	set_command true
	maisbx run --keep "$ID"
	has_status stopped
	maisbx delete "$ID"
	set_command sleep 600
	maisbx run --detach "$ID" >"$WORK/output" 2>&1
	has_status running
}

@test "run adopts the orphans of a container without a pid namespace, unless --no-subreaper" {
	edit_config '.linux.namespaces -= [{type: "pid"}]'
	set_command sh -c 'pid=$(sleep 60 >/dev/null & echo $!); grep -c "^PPid:.$PPID$" /proc/$pid/status'
	run -0 maisbx run "$ID"
	run -1 maisbx run --no-subreaper "$ID"
	output_is 0
}

@test "a container goes from created to running to stopped, and runs nothing before start" {
	set_command sh -c 'echo started; exec sleep 600'
	maisbx create --pid-file "$WORK/pid" "$ID" >"$WORK/output" 2>&1
	has_status created
	expect "$(od -An -c "$WORK/pid" | tr -d ' ')" "$(state_of pid)"
	[[ ! -s $WORK/output ]]
	maisbx start "$ID"
	has_status running
	eventually grep -q started "$WORK/output"
	maisbx kill "$ID" 9
	eventually has_status stopped
	expect "$(state_of pid)" 0
	maisbx delete "$ID"
	assert_nothing_left
}

@test "state and list describe a container as runc does" {
	edit_config '.annotations = {"a.b": "c"}'
	start_idle
	run -0 maisbx state "$ID"
	json_is '[.id, .bundle, .rootfs, .annotations]' "[\"$ID\",\"$BUNDLE\",\"$ROOTFS\",{\"a.b\":\"c\"}]"
	date -d "$(state_of created)"
	run -0 maisbx list --format json
	json_is 'map([.id, .status, .owner])' "[[\"$ID\",\"running\",\"root\"]]"
	run -0 maisbx list
	[[ ${lines[0]} =~ ^ID\ +PID\ +STATUS\ +BUNDLE\ +CREATED\ +OWNER$ && ${lines[1]} == "$ID "*running* ]]
}

@test "commands in the wrong state fail in the words that engines look for" {
	for command in state start kill delete pause resume ps update; do
		run -1 maisbx "$command" "$ID"
		output_has "container does not exist"
	done
	maisbx delete --force "$ID"
	start_idle
	run -1 maisbx create "$ID"
	output_has "container with given ID already exists"
	run -1 maisbx start "$ID"
	output_has "already running"
	run -1 maisbx delete "$ID"
	output_has "not stopped"
	run -1 maisbx resume "$ID"
	output_has "container not paused"
	maisbx kill "$ID" sigkill
	eventually has_status stopped
	for command in kill pause update; do
		run -1 maisbx "$command" "$ID"
		output_has "container not running"
	done
	maisbx kill --all "$ID" 9
}

@test "a created container ends on TERM, and delete kills one unasked" {
	create
	maisbx kill "$ID"
	eventually has_status stopped
	maisbx delete "$ID"
	create
	maisbx delete "$ID"
	assert_nothing_left
}

@test "a program that cannot be run fails create, in the words that give 126 and 127" {
	touch "$ROOTFS/plain"
	run -1 inside nowhere
	output_has 'exec: "nowhere": executable file not found in $PATH'
	run -1 inside /nowhere
	output_has "no such file or directory"
	run -1 inside /plain
	output_has "permission denied"
	run -1 inside /etc
	output_has "is a directory: permission denied"
	assert_nothing_left
}

@test "a program that the kernel refuses after start exits with 255" {
	printf '#!/nowhere\n' >"$ROOTFS/script"
	chmod +x "$ROOTFS/script"
	run -255 inside /script
	output_has 'exec /script: no such file or directory'
}

@test "ps lists the container's processes and no others" {
	start_idle
	maisbx exec --detach --pid-file "$WORK/pid" "$ID" sleep 601 >"$WORK/output" 2>&1
	run -0 maisbx ps --format json "$ID"
	json_is sort "$(jq -nc "[$(state_of pid), $(<"$WORK/pid")] | sort")"
	run -0 maisbx ps "$ID"
	expect "${#lines[@]}" 3
	output_has "sleep 601"
}

@test "without a pid namespace, delete ends what the first process left behind" {
	edit_config '.linux.namespaces -= [{type: "pid"}]'
	set_command sh -c 'sleep 6021 & sleep 6021 & exit'
	create
	maisbx start "$ID"
	eventually has_status stopped
	eventually pgrep -f '^sleep 6021'
	maisbx delete "$ID"
	no_process_matches '^sleep 6021'
}

@test "kill --all signals every process, and plain kill only the first" {
	start_idle
	maisbx exec --detach "$ID" sleep 6022 >"$WORK/output" 2>&1
	maisbx kill "$ID" TERM
	pgrep -f '^sleep 6022'
	maisbx kill -a "$ID" TERM
	eventually no_process_matches '^sleep 6022'
}

@test "editing the bundle after create changes nothing" {
	start_idle
	edit_config '.process.env += ["ADDED=1"]'
	run -0 maisbx exec "$ID" env
	output_lacks ADDED
}

@test "a detached terminal goes to the console socket, and is the console" {
	edit_config '.process.terminal = true | .process.consoleSize = {height: 11, width: 77}'
	set_command sh -c 'tty; stty size; echo on-console >/dev/console'
	"$PROBE" console "$WORK/socket" >"$WORK/seen" &
	eventually test -S "$WORK/socket"
	run -0 maisbx create --console-socket "$WORK/socket" "$ID"
	maisbx start "$ID"
	wait $!
	expect "$(tr -d '\r' <"$WORK/seen")" $'/dev/pts/0\n11 77\non-console'
}

@test "a terminal and a console socket need each other" {
	run -1 maisbx create --console-socket "$WORK/socket" "$ID"
	output_has "cannot use --console-socket"
	edit_config '.process.terminal = true'
	run -1 maisbx create "$ID"
	output_has "without --console-socket"
}

@test "a foreground terminal takes our input and our terminal's size" {
	edit_config '.process.terminal = true'
	set_command sh -c 'read -r line; echo "got $line on $(tty), $(stty size)"; exit 3'
	run -3 script -qec "stty rows 21 cols 99; ${RUNTIME[*]} run $ID" /dev/null <<<typed
	output_has "got typed on /dev/pts/0, 21 99"
}

@test "without a pid namespace, kill KILL ends what the first process left behind" {
	edit_config '.linux.namespaces -= [{type: "pid"}]'
	set_command sh -c 'sleep 601 &'
	create
	maisbx start "$ID"
	eventually has_status stopped
	expect "$(maisbx ps --format json "$ID" | jq length)" 1
	maisbx kill "$ID" KILL
	eventually no_process_matches '^sleep 601'
}

@test "a foreground terminal follows a resize of ours" {
	edit_config '.process.terminal = true'
	set_command sh -c 'trap "stty size; exit" WINCH; touch /dev/shm/ready; while sleep 0.05; do :; done'
	mkfifo "$WORK/keys"
	script -qec "tty >$WORK/tty; ${RUNTIME[*]} run $ID" /dev/null <>"$WORK/keys" >"$WORK/output" 3>&- &
	eventually maisbx exec "$ID" test -e /dev/shm/ready
	python3 -c 'import termios, sys; termios.tcsetwinsize(open(sys.argv[1]), (33, 111))' "$(<"$WORK/tty")"
	wait $!
	expect_in "$(<"$WORK/output")" "33 111"
}
