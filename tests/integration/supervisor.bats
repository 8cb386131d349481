#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

pid_of() { pgrep -f "maisbx.* --root $STATE" | xargs ps -o pid=,comm= -p | awk -v name="$1" '$2 == name { print $1 }'; }
outcomes() { records 'select(.event == "outcome") | [.status, .message]'; }
has_outcome() { [[ $(outcomes) ]]; }

@test "a detached container ends at its timeout, and a session at its lifetime" {
	use_policy <<<'levels: {trusted: {timeout: 3s, lifetime: 6s}}'
	ID=$ID-session start_idle --trust trusted
	maisbx exec "$ID-session" true
	start_idle --trust trusted
	eventually has_status stopped
	ID=$ID-session eventually has_status stopped
	maisbx delete "$ID"
	maisbx delete "$ID-session"
	expect "$(outcomes | sort | xargs -d '\n')" \
		'["ok",null] ["timeout","stopped at the lifetime of 6 s"] ["timeout","stopped at the timeout of 3 s"]'
}

@test "a lifetime that is shorter than the timeout counts" {
	use_policy <<<'levels: {trusted: {lifetime: 300ms}}'
	run -124 inside --trust=trusted sleep 60
	output_has "lifetime of 300 ms"
}

@test "the supervisor is not the container's parent, and holds none of its caller's streams" {
	start_idle --trust trusted
	supervisor=$(pid_of maisbx-watch)
	[[ $(ps -o ppid= -p "$(state_of pid)" | xargs) != @("$supervisor"|"$(pid_of maisbx-relay)") ]]
	run -0 readlink /proc/"$supervisor"/fd/*
	output_lacks "$WORK/output"
}

@test "a reader of a detached container's output sees its end when the container ends" {
	set_command echo all
	expect "$(maisbx --trust trusted run --detach "$ID" 2>&1 </dev/null)" all
}

@test "if either process beside a detached container is killed, the other stops it and records why" {
	for victim in maisbx-watch maisbx-relay; do
		rm -rf "$AUDIT"
		start_idle --trust trusted
		kill -KILL "$(pid_of $victim)"
		eventually has_status stopped
		eventually has_outcome
		expect "$(outcomes)" '["error","stopped because its supervisor was killed"]'
		maisbx delete "$ID"
		eventually no_process_matches "maisbx.* --root $STATE"
	done
}

@test "if both are killed at once, the kernel ends the container" {
	start_idle --trust trusted
	watchers=("$(pid_of maisbx-watch)" "$(pid_of maisbx-relay)")
	kill -STOP "${watchers[@]}"
	has_status running
	kill -KILL "${watchers[@]}"
	eventually has_status stopped
	maisbx delete "$ID"
	expect "$(outcomes)" '["unknown","the maisbx process that watched it was killed"]'
}

@test "a pause container outlives the timeout, and one that is forged runs no code" {
	use_policy <<<'levels: {trusted: {timeout: 300ms, lifetime: 300ms}}'
	edit_config '.annotations["io.kubernetes.cri.container-type"] = "sandbox"'
	set_command echo it ran
	create --trust trusted
	maisbx start "$ID"
	sleep 1.5
	has_status running
	run -255 maisbx exec "$ID" true
	output_has "pause container"
	maisbx kill "$ID" TERM
	eventually has_outcome
	expect "$(outcomes)$(<"$WORK/output")" '["ok",null]'
	maisbx delete "$ID"
	run -0 maisbx run "$ID"
	output_is "it ran"
}

@test "in a shared pid namespace, what a container started ends with it" {
	ID=$ID-pod start_idle
	edit_config '(.linux.namespaces[] | select(.type == "pid")).path = $path' --arg path "/proc/$(ID=$ID-pod state_of pid)/ns/pid"
	set_command sh -c 'setsid sleep 6041 & sleep 0.2'
	create --trust trusted
	maisbx start "$ID"
	eventually has_outcome
	eventually no_process_matches '^sleep 6041'
}

@test "an output limit stops a detached container, and no more than the limit comes out" {
	use_policy <<<'levels: {trusted: {max_output: 100k}}'
	set_command yes
	expect "$(maisbx --trust trusted run --detach "$ID" 2>&1 </dev/null | wc -c)" 102400
	eventually has_outcome
	expect "$(outcomes)" '["output","stopped at the output limit of 100 KiB"]'
}

@test "each breach of a limit is told apart from the others, and from a plain failure" {
	use_policy <<<'levels: {unknown: {file_size: 1m, memory: 64m, pids: 5, max_output: 10k}}'
	while IFS='|' read -r flags code result; do
		# shellcheck disable=SC2086
		run maisbx sandbox --json $flags -c "$(printf '%b' "$code")" </dev/null
		json_is '[.status, .denied]' "$result"
	done <<-'CASES'
		|raise MemoryError|["failed",[]]
		|a = b"x" * 10**8|["memory",["limit:memory"]]
		--timeout 1s|while True: pass|["timeout",["limit:timeout"]]
		|import threading, time\nfor _ in range(9): threading.Thread(target=time.sleep, args=[9], daemon=True).start()|["failed",["limit:pids"]]
		|with open("big", "wb") as f: f.write(bytes(2 * 10**6))|["failed",["limit:file_size"]]
		|print("x" * 11000)|["output",["limit:output"]]
	CASES
	expect "$(records -r 'select(.event == "limit") | .limit' | xargs)" "memory timeout pids file_size output"
}
