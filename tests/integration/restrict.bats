#!/usr/bin/env bats
# A doubt about an exec costs that command its network and its limits, and costs the container nothing.
# shellcheck disable=SC2016,SC2154

load ../lib/helpers
load ../lib/sessions
load ../network/lib

setup_file() { start_servers; }
teardown_file() { stop_servers; }

FETCH='/bin/wget -q -O - http://good.test/hello'
# The typo makes it unscanned, and the shell never comes to it.
doubted() { maisbx exec "${@:2}" "$ID" sh -c "$1"$'\nexit\nif then ('; }
plain() { maisbx exec "$ID" sh -c "$1"; }
has_file() { [[ -e /proc/$(state_of pid)/root/tmp/$1 ]]; }
# The last exec that was given --pid-file.
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$(<"$WORK/pid")/status"; }
make_file() { touch "/proc/$(state_of pid)/root/tmp/$1"; }
await() { echo "until [ -e /tmp/$1 ]; do sleep 0.05; done"; }

start_session() {
	add_mount '{destination: "/tmp", type: "tmpfs"}'
	start_idle --trust unknown --allow good.test --allow "$WEB"
}

# The CPU quota of the cgroup that a process is in.
quota_of() {
	if is_cgroup_v2; then
		cut -d ' ' -f 1 "/sys/fs/cgroup$(cut -d : -f 3 "/proc/$1/cgroup")/cpu.max"
	else
		cat "/sys/fs/cgroup/cpu$(grep -E ':cpu(,cpuacct)?:' "/proc/$1/cgroup" | cut -d : -f 3)/cpu.cfs_quota_us"
	fi
}

@test "after a typo, the next command has its limits and its network" {
	start_session
	run -2 --separate-stderr maisbx exec "$ID" sh -c 'if then ('
	stderr_has "maisbx: this command runs restricted, without the network and within the limits of untrusted (verdict unscanned)"
	stderr_has "Later commands are not affected."
	run -0 plain "$FETCH; probe forks 150; ulimit -f"
	expect "${lines[*]}" "hello from good.test 150 524288"
	expect "$(records 'select(.action == "exec") | [.trust, .restricted]' | xargs)" "[unknown,true] [unknown,null]"
}

# bats test_tags=guest
@test "a restricted command has the limits of untrusted, which another exec and an update do not lift" {
	use_policy <<<'levels: {untrusted: {memory: 32m, pids: 20, cpus: 0.5, file_size: 1m}}'
	add_mount '{destination: "/tmp", type: "tmpfs"}'
	start_idle --trust unknown
	doubted "touch /tmp/begun; $(await go); probe forks 50; ulimit -f; probe allocate 64" >"$WORK/told" 2>&1 3>&- &
	eventually has_file begun
	maisbx update --memory 512m "$ID"
	# With no shell, as the guest has no scanner for one.
	expect "$(maisbx exec "$ID" probe forks 50) $(maisbx exec "$ID" probe allocate 64) $(quota_of "$(pgrep -of '^sh -c touch /tmp/begun')")" "50 ok 50000"
	make_file go
	wait $! || expect $? 137
	expect "$(grep -x '[0-9]*\|ok' "$WORK/told" | xargs)" "18 2048"
	expect_in "$(<"$WORK/told")" "memory limit of 32 MiB. To allow more, change the code that the scan restricted it for."
	# On cgroup v1, a quota that stayed would keep the container's from being lowered.
	maisbx update --cpu-quota 10000 "$ID"
}

@test "a restricted command has the timeout of untrusted" {
	use_policy <<<'levels: {untrusted: {timeout: 500ms}}'
	start_session
	run -124 doubted 'sleep 60'
	output_has "stopped at the timeout of 500 ms"
	plain 'sleep 0.7'
}

@test "while it lives no command has the network, and what it leaves is ended with it and nothing else is" {
	start_session
	plain 'setsid sleep 701 >&- 2>&- &'
	forget_traffic
	doubted "setsid sleep 702 >&- 2>&- & $FETCH; touch /tmp/begun; $(await go)" --detach --pid-file "$WORK/pid" >"$WORK/told" 2>&1
	eventually has_file begun
	eventually grep -q "403 maisbx: the network is closed while a command that the scan restricted runs" "$WORK/told"
	run -1 plain "$FETCH"
	output_has "maisbx: the network is closed while a command that the scan restricted runs: connect again once that has ended."
	servers_never_saw hello
	eventually pgrep -fx 'sleep 702'
	make_file go
	eventually has_ended
	run -0 plain "$FETCH"
	output_is "hello from good.test"
	run -1 pgrep -fx 'sleep 702'
	eventually pgrep -fx 'sleep 701'
}

@test "a connection that was opened before it carries nothing more out" {
	start_session
	forget_traffic
	request='printf "GET /%s HTTP/1.1\r\nHost: good.test\r\n\r\n"'
	maisbx exec --detach "$ID" sh -c "{ $request hello; $(await go); $request later; $(await end); } | nc good.test 80" >"$WORK/told" 2>&1
	eventually servers_saw hello
	doubted 'touch /tmp/go'
	eventually grep -q "403 maisbx: the network is closed" "$WORK/told"
	servers_never_saw later
}

@test "with two at once the network opens after the last, even if its watchers were killed" {
	start_session
	doubted 'exec sleep 703' --detach --pid-file "$WORK/pid" >/dev/null 2>&1
	doubted true
	run -1 plain "$FETCH"
	mapfile -t watchers < <(pgrep -f -- "--root $STATE .* exec --detach")
	kill -STOP "${watchers[@]}"
	kill -KILL "${watchers[@]}"
	run -1 plain "$FETCH"
	kill -KILL "$(<"$WORK/pid")"
	eventually has_ended
	plain "$FETCH"
}

@test "a doubtful start restricts its command from then on, and is refused once that command has ended" {
	use_policy <<<'scan: {grades: {maisbx.python.decode-and-run: medium}}'
	echo 'import base64; exec(base64.b64decode("cHJpbnQoJ3JhbicpCg=="))' >"$ROOTFS/bad.txt"
	add_python
	start_session
	start='cp /bad.txt /tmp/a.py; /usr/bin/python3 /tmp/a.py'
	run -0 --separate-stderr plain "$FETCH; $start; $FETCH; setsid sleep 704 >&- 2>&- & probe forks 150"
	expect "${lines[*]}" "hello from good.test ran 97"
	stderr_has "its limit of 100 processes and threads. To allow more, change the code"
	expect "$(grep -c 'this command runs restricted.*/tmp/a.py:1' <<<"$stderr")" 1
	run -1 pgrep -fx 'sleep 704'
	plain "$FETCH; ($(await go); $start; echo \$? >/tmp/status) >&- 2>&- &"
	make_file go
	eventually test -s "/proc/$(state_of pid)/root/tmp/status"
	run -0 plain "cat /tmp/status; $FETCH"
	expect "${lines[*]}" "126 hello from good.test"
	expect "$(records 'select(.event == "execve") | .decision' | xargs)" "restricted refused"
}

@test "where the network is the engine's, it can be closed only by a demotion" {
	use_policy <<<'levels: {trusted: {verdicts: {unscanned: restrict}}}'
	start_idle --trust trusted
	run -0 doubted true
	output_has "running as untrusted (verdict unscanned)"
}

@test "in a session each command and each cell has its own refusals and restriction" {
	use_policy <<<'scan: {grades: {B101: medium}}'
	open_session --allow good.test --allow "$WEB" --env 'BAD=import base64; exec(base64.b64decode("cHJpbnQoJ3JhbicpCg=="))'
	send() { maisbx session "$1" --json "$SESSION" "${@:2}"; }
	fetch='print(urllib.request.urlopen("http://good.test/hello").status)'
	run -126 send exec -- sh -c 'python3 -c "$BAD"'
	json_is .denied '["scan:maisbx.python.decode-and-run"]'
	run -2 send exec -- sh -c $'curl -fs http://good.test/hello\nif then ('
	json_is '[.stdout, .denied, (.message | contains("runs restricted"))]' '["",["network:restricted"],true]'
	run -0 send python -c 'import os, subprocess, urllib.request; older = subprocess.Popen(["sleep", "705"])'
	json_is .denied '[]'
	run -1 send python -c 'subprocess.run(["python3", "-c", os.environ["BAD"]])'
	json_is '[.error.name, .denied]' '["PermissionError",["scan:maisbx.python.decode-and-run"]]'
	run -1 send python -c $'assert True\nnewer = subprocess.Popen(["sleep", "706"])\n'"$fetch"
	json_is '[.error.name, .denied]' '["HTTPError",["network:restricted"]]'
	run -0 send python -c "$fetch; print(older.poll(), newer.wait(), len(bytearray(600 << 20)) >> 20)"
	json_is '[.stdout, .denied, .message]' '["200\nNone -9 600\n",[],null]'
}
