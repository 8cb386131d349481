#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031

load ../lib/helpers
load ../audit/helpers
load ../hosts/user

make_log() {
	inside true
	inside true
	SEGMENT=$(echo "$AUDIT"/*.jsonl)
	cp "$SEGMENT" "$WORK/intact"
}

fails_with() {
	verify_fails "$@"
	cp "$WORK/intact" "$SEGMENT"
}

has_records() { [[ $(maisbx audit log | wc -l) == "$1" ]]; }

@test "a run has a decision that binds its code, config and level, and then an outcome" {
	add_python
	echo 'raise SystemExit(4)' >"$ROOTFS/job.py"
	run -4 inside --trust=unknown python3 job.py
	run -0 records -s .
	json_is '.[0] | [.event, .container, .decision, .command, .trust, .verdict, .caller.uid]' \
		"[\"decision\",\"$ID\",\"allowed\",[\"python3\",\"job.py\"],\"unknown\",\"low\",0]"
	json_is '.[0] | [.code[0].sha256, .config_sha256, (.policy_sha256 | length)]' \
		"[\"$(sha256sum <"$ROOTFS/job.py" | cut -c -64)\",\"$(sha256sum <config.json | cut -c -64)\",64]"
	json_is '[.[1].event, .[1].status, .[1].exit_code, .[0].run == .[1].run, length]' '["outcome","failed",4,true,2]'
	json_is '.[1].decided == (.[0] | {seq, trust, verdict, code, config_sha256, policy_sha256, policy_file_sha256})
		+ {hash: .[1].prev}' true
}

@test "the decision is in the log before the code starts" {
	bind "$AUDIT" /audit rbind,ro
	mkdir -m 700 "$AUDIT"
	run -0 inside sh -c 'grep -c decision /audit/*.jsonl'
	output_is 1
}

@test "a detached container and each exec get one outcome, whoever ends them" {
	start_idle
	run -3 maisbx exec "$ID" sh -c 'exit 3'
	maisbx exec --detach "$ID" sleep 600 >"$WORK/output" 2>&1
	run -255 maisbx exec "$ID" nowhere
	output_has "not found"
	maisbx delete --force "$ID"
	run -0 records -s 'map(select(.run)) | group_by(.run) | sort_by(.[0].seq)'
	json_is 'map(map(.event)) | unique' '[["decision","outcome"]]'
	json_is 'map(.[0].action)' '["create","exec","exec","exec"]'
	json_is '[.[1][1].exit_code, .[3][1].status]' '[3,"error"]'
}

@test "delete records the outcome that a killed supervisor could not" {
	start_idle
	kill -KILL "$(pgrep -f -x "${RUNTIME[*]} create $ID")"
	maisbx delete --force "$ID"
	expect "$(records -r 'select(.run) | .status' | xargs)" "null unknown"
}

@test "verify passes, and names the record in which one byte changed" {
	make_log
	run -0 maisbx audit verify
	output_has "intact: 4 record(s)"
	sed -i '3s/"true"/"trve"/' "$SEGMENT"
	fails_with "record 3 "
	maisbx audit verify
}

@test "verify catches a record that was removed, repeated or moved" {
	make_log
	for edit in 1d 2d 2p '2{h;d};3G'; do
		sed -i "$edit" "$SEGMENT"
		fails_with "records were removed, added or moved"
	done
}

@test "a receipt exposes a log that was cut short, and a kept key one that was replaced" {
	make_log
	maisbx sandbox --json -- true >"$WORK/result.json"
	maisbx audit key >"$WORK/key.pem"
	maisbx audit verify --receipt "$WORK/result.json" --key "$WORK/key.pem"
	cp "$WORK/intact" "$SEGMENT"
	maisbx audit verify
	fails_with "it was cut short" --receipt "$WORK/result.json"
	inside true
	fails_with "the log was rewritten" --receipt "$WORK/result.json"
	rm -r "$AUDIT"
	make_log
	fails_with "it names another key" --key "$WORK/key.pem"
}

@test "parallel runs make one chain" {
	set_command true
	for n in {1..24}; do
		maisbx run "$ID-$n" </dev/null &
		runs+=($!)
	done
	for pid in "${runs[@]}"; do wait "$pid"; done
	eventually has_records 48
	run -0 maisbx audit verify
	output_has "intact: 48 record(s)"
}

@test "a torn last line is set aside, and the recovery is recorded" {
	make_log
	printf '{"version":1,"se' >>"$SEGMENT"
	verify_fails "the line is cut short"
	inside true
	maisbx audit verify
	expect "$(<"$AUDIT/$(records -r 'select(.event == "recovery") | .saved_as')")" '{"version":1,"se'
}

@test "with a full disk a sandbox level runs nothing, oci warns and runs, and the log stays intact" {
	mkdir -m 700 "$AUDIT"
	mount -t tmpfs -o size=64k,mode=700 tmpfs "$AUDIT"
	inside true
	head -c 100000 /dev/zero >"$AUDIT/filler" || true
	long=$(printf 'x%.0s' {1..5000})
	run -1 inside --trust=trusted echo ran "$long"
	output_has "runs nothing unrecorded"
	output_has "no space left on device"
	run -0 inside --log="$WORK/log" echo ran "$long"
	output_has ran
	grep -q "running unrecorded" "$WORK/log"
	audit_policy 'on_failure: {sandbox: warn, oci: refuse}, segment_size: 1'
	run -0 inside --trust=trusted echo ran "$long"
	run -1 inside echo ran "$long"
	output_has "trust level oci runs nothing unrecorded"
	maisbx audit verify
	rm "$AUDIT/filler"
	inside true
	maisbx audit verify
	expect_in "$(events)" "rotation decision rotation outcome"
}

@test "audit log shows a line a record, and text from a command stays text" {
	inside true $'\e[2J\xc2\x9b2J\n{"forged":1}'
	run -0 maisbx audit log
	expect "${#lines[@]}" 2
	output_has "$ID decision create allowed trust=oci"
	output_has "$ID outcome ok exit=0"
	output_lacks $'\e'
	output_lacks $'\xc2\x9b'
	run -1 grep -r $'\xc2\x9b' "$AUDIT"
	# Also text that someone put into the file, for a terminal.
	sed -i $'1s/forged/\xc2\x9b2J/' "$AUDIT"/*.jsonl
	run -0 script -qec "${RUNTIME[*]} audit log --json" /dev/null
	output_has '\u009b2J'
}

@test "no secret is recorded at any level, and only the owner can read the key" {
	edit_config '.process.env += ["TOKEN=hunter2"]'
	inside true --password=hunter2 "ghp_$(printf 'Ab1%.0s' {1..12})"
	inside --trust=trusted true hunter2
	run -1 grep -rE 'hunter2|Ab1Ab1' "$AUDIT"
	expect "$(records 'select(.command) | [.command[1:], .dropped_env]')" \
		$'[["--password=[REDACTED]","ghp_[REDACTED]"],[]]\n[["[REDACTED]"],["TOKEN"]]'
	expect "$(stat -c %a "$AUDIT" "$AUDIT/private-key.json" | xargs)" "700 600"
}

@test "each command of a container's life is recorded, with its caller" {
	start_idle
	maisbx pause "$ID"
	maisbx resume "$ID"
	run -1 maisbx resume "$ID"
	output_has "not paused"
	maisbx update --pids-limit 50 "$ID"
	maisbx kill "$ID" USR1
	maisbx delete --force "$ID"
	maisbx delete --force "$ID"
	expect "$(events)" "decision start pause resume update kill outcome delete"
	run -0 records -s .
	json_is '[.[4].resources, .[5].signal, .[7].force]' '[{"pids":{"limit":50}},10,true]'
	json_is '.[1:] | map(.prev_checked) | unique' '[true]'
	json_is 'map([.container, .caller.uid, .caller.name]) | unique' "[[\"$ID\",0,\"bash\"]]"
	maisbx audit verify
}

@test "a limit that ends the code is recorded before the outcome" {
	run -124 maisbx sandbox --timeout 100ms -- sleep 60
	expect "$(records '[.event, .limit // .status]' | xargs)" "[decision,null] [limit,timeout] [outcome,timeout]"
}

@test "the decision and the outcome are synced, and the decision before the code starts" {
	inside true
	strace -f -y -o "$WORK/trace" -e trace=fdatasync,execve "${RUNTIME[@]}" run "$ID"
	expect "$(grep -oE 'fdatasync\([0-9]+<.*jsonl|execve\("/bin/true' "$WORK/trace" | cut -d'(' -f1 | xargs)" \
		"fdatasync execve fdatasync"
}

@test "a record that cannot be synced gets no receipt, and such a decision runs nothing but has its outcome" {
	inside true
	failing() { strace -f -o /dev/null -e inject=fdatasync:error=EIO "${RUNTIME[@]}" "$@"; }
	run -125 --separate-stderr failing sandbox --json -- echo it ran
	json_is '[.stdout, .receipt]' '["",null]'
	output_has "runs nothing unrecorded: audit log $AUDIT: sync a record: input/output error"
	expect "$(records -r '.decision // .status' | xargs)" "allowed ok allowed error"
	failing --log "$WORK/log" run "$ID"
	expect_in "$(<"$WORK/log")" "the outcome was not recorded: audit log $AUDIT: sync a record"
	maisbx audit verify
}

@test "one writer's slow sync holds up no other" {
	inside true
	strace -f -o /dev/null -e inject=fdatasync:delay_enter=100s "${RUNTIME[@]}" run "$ID" </dev/null &>/dev/null 3>&- &
	eventually has_records 3
	maisbx --trust trusted run "$ID-other"
	events_are "decision outcome decision decision outcome"
	kill -KILL "$(pgrep -P $!)" $!
}

@test "kill and delete do not wait for a locked log, and their records follow once it is free" {
	start_idle
	exec {lock}<"$AUDIT"
	flock "$lock"
	maisbx kill "$ID" KILL {lock}<&-
	eventually has_status stopped
	maisbx delete "$ID" {lock}<&-
	expect "$(jq -r .event "$AUDIT"/*.jsonl | xargs)" "decision start"
	exec {lock}<&-
	eventually has_records 5
	expect "$(records -r 'select(.occurred) | .event' | sort | xargs)" "delete kill outcome"
	maisbx audit verify
}

@test "delete is not held up by a create or an exec that waits for a locked log" {
	# Less than the 10 s that they wait.
	delete_soon() { timeout 8 "${RUNTIME[@]}" delete --force "$ID" {lock}<&-; }
	is_waiting() { compgen -G "$STATE/$ID/pending-*" | sed -n "$1p" | grep .; }
	was_refused() { ! wait "$1" && expect "$(ls "$STATE")" "" && grep "runs nothing unrecorded" "$WORK/output"; }
	start_idle --trust unknown
	exec {lock}<"$AUDIT"
	flock "$lock"
	maisbx exec "$ID" true </dev/null &>"$WORK/output" {lock}<&- 3>&- &
	eventually is_waiting 2
	run -0 delete_soon
	was_refused $!
	maisbx --trust unknown create "$ID" </dev/null &>"$WORK/output" {lock}<&- 3>&- &
	eventually is_waiting 1
	run -1 maisbx delete "$ID" {lock}<&-
	output_has "not stopped: creating"
	run -0 delete_soon
	was_refused $!
	exec {lock}<&-
	has_refusals() { [[ $(records 'select(.decision == "refused").action' | sort | xargs) == "create exec" ]]; }
	eventually has_refusals
}

@test "kill and delete work when the log is damaged" {
	start_idle
	echo damage >>"$AUDIT/000000000001.jsonl"
	maisbx --log "$WORK/log" kill "$ID" KILL
	eventually has_status stopped
	maisbx delete "$ID"
	assert_nothing_left
	grep -q "the kill event was not recorded" "$WORK/log"
}

@test "an append reads no more of a long log than of a short one" {
	make_log
	bytes_read() {
		# A file for each process, or a call could be split over two lines.
		rm -f "$WORK"/trace.*
		strace -ff -y -o "$WORK/trace" -e trace=read,pread64,getdents64 "${RUNTIME[@]}" run "$ID"
		grep -h "<$AUDIT" "$WORK"/trace.* | awk '{ total += $NF } END { print total }'
	}
	inside true
	short=$(bytes_read)
	"$BUILD/tests/audit/fill" "$AUDIT" 2000 <"$WORK/intact"
	((short > 8192))
	expect "$(bytes_read)" "$short"
}

@test "audit log filters by container, event, verdict and time" {
	ID=0123456789abcdef0123 inside true
	maisbx sandbox -c 'print(1)'
	run -123 maisbx sandbox -c "$BLOCKED_CODE"
	shown() { maisbx audit log --json "$@" | jq .seq | xargs; }
	third=$(records -r 'select(.seq == 3) | .time')
	expect "$(shown --container 0123456789ab)" "1 2"
	expect "$(shown --container 0123)" ""
	expect "$(shown --event outcome)" "2 4"
	expect "$(shown --event refusal --event exit)" "2 4 5"
	expect "$(shown --verdict blocked)" 5
	expect "$(shown --verdict low --event create)" 3
	expect "$(shown --since "$third")" "3 4 5"
	expect "$(shown --since 1h --until "$third")" "1 2"
	expect "$(shown --until 1h)" ""
	expect "$(shown --since yesterday --until '1 hour ago')" ""
	expect "$(shown --since -1h --until tomorrow)" "1 2 3 4 5"
	expect "$(TZ=XST-9 shown --since "$(TZ=XST-9 date -d "$third" '+%F %T.%N')")" "3 4 5"
	for flag in --event=nothing --verdict=fine --since=2026-02-30 --until=2026; do
		run -1 maisbx audit log "$flag"
		output_has "invalid value"
	done
}

@test "audit log follows across a torn line and a rotation, and ends when its reader does" {
	make_log
	{ maisbx audit log --json --follow | head -n 10 >"$WORK/followed"; } 3>&- &
	follower=$!
	printf '{"version":1,"se' >>"$SEGMENT"
	sleep 0.3
	inside true
	maisbx audit rotate
	inside true
	wait "$follower"
	expect "$(<"$WORK/followed")" "$(maisbx audit log --json)"
}

@test "verify takes several nodes' logs, each with its key, and shows progress only on a terminal" {
	for node in a b c; do
		maisbx sandbox --audit-dir "$WORK/$node" -- true
		maisbx audit key --audit-dir "$WORK/$node" >"$WORK/$node.pem"
	done
	cd "$WORK"
	run -0 maisbx audit verify a b c --key a.pem --key b.pem --key c.pem
	output_lacks checking
	verify_fails "1 of 2 logs did not verify" a b --key a.pem --key a.pem
	verify_fails "once for each directory" a b --key a.pem
	sed -i 1s/true/trve/ b/*.jsonl
	verify_fails "log b is not intact: record 1 " a b c
	output_has "c: intact: 2 record(s)"
	run -0 script -qec "$MAISBX audit verify a" /dev/null
	output_has "checking record 1, in segment 1 of 1"
}

@test "the policy copies each receipt to syslog, where it exposes a log that was cut short" {
	audit_policy "syslog: true, syslog_socket: $WORK/syslog"
	inside --log="$WORK/log" true
	grep -q "send a receipt to syslog" "$WORK/log"
	python3 -c 'import socket, sys
with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as server:
    server.bind(sys.argv[1])
    server.settimeout(60)
    for _ in range(2):
        sys.stdout.buffer.write(server.recv(4096))' "$WORK/syslog" >"$WORK/messages" 3>&- &
	daemon=$!
	eventually test -S "$WORK/syslog"
	inside true
	wait "$daemon"
	sed -E 's/^<86>maisbx\[[0-9]+\]: //' "$WORK/messages" >"$WORK/receipts"
	expect "$(jq .seq "$WORK/receipts" | xargs)" "3 4"
	maisbx audit verify --receipt <(tail -n 1 "$WORK/receipts")
	sed -i '$d' "$AUDIT"/*.jsonl
	verify_fails "it was cut short" --receipt <(tail -n 1 "$WORK/receipts")
}

@test "a receipt also reaches a syslog daemon that listens on a stream socket" {
	audit_policy "syslog: true, syslog_socket: $WORK/syslog"
	python3 -c 'import os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.bind(sys.argv[1] + ".new")
    server.listen()
    server.settimeout(60)
    os.rename(sys.argv[1] + ".new", sys.argv[1])
    sys.stdout.write(server.accept()[0].makefile().readline())' "$WORK/syslog" >"$WORK/messages" 3>&- &
	daemon=$!
	eventually test -S "$WORK/syslog"
	inside true
	wait "$daemon"
	expect_in "$(<"$WORK/messages")" '"seq":1,'
}

@test "a mistake in the policy's audit section is named" {
	for mistake in "retention: never" "segment_size: 0" "on_failure: {oci: ignore}" "syslog_socket: /x"; do
		audit_policy "$mistake"
		run -1 inside true
		output_has "audit.${mistake%%:*}"
	done
}

@test "an ordinary user has a log of their own, which rotates and verifies" {
	make_user
	as_user_with_cgroup "$USER_MAISBX" sandbox -- true
	as_user "$USER_MAISBX" audit rotate
	as_user "$USER_MAISBX" audit verify
	AUDIT=$USER_HOME/.local/state/maisbx/audit
	expect "$(stat -c '%U %a' "$AUDIT")" "tester 700"
	expect "$("$MAISBX" audit log --json --event decision --audit-dir "$AUDIT" | jq .caller.uid | sort -u)" "$USER_ID"
}
