#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

shell() { maisbx sandbox --trust trusted --lang shell "${@:2}" -c "$1"; }

@test "sandbox prints a script's output, passes on its arguments and input, and says nothing itself" {
	printf 'import sys\nprint(sys.argv[1:], input())\nsys.exit(3)\n' >"$WORK/my script.py"
	run -3 maisbx sandbox "$WORK/my script.py" --json 'two words' <<<typed
	output_is "['--json', 'two words'] typed"
	assert_nothing_left
}

@test "a script with a high-severity finding is refused with file, line and rule" {
	echo "$BLOCKED_CODE" >"$WORK/job.py"
	run -123 maisbx sandbox "$WORK/job.py"
	output_has "job.py:3: maisbx.python.decode-and-run"
	output_lacks "it ran"
	run -123 maisbx sandbox --json "$WORK/job.py"
	json_is '[.status, .exit_code, .stdout, .scan.verdict, .receipt.seq]' '["blocked",null,"","blocked",2]'
	json_is '.scan.findings[-1] | del(.message, .sha256)' \
		'{"scanner":"semgrep","rule":"maisbx.python.decode-and-run","severity":"high","file":"/code/job.py","line":3}'
}

@test "a script that loops is stopped with the reason named, and its output so far is kept" {
	run -124 maisbx sandbox --timeout 1s -c $'print("begun")\nwhile True: pass'
	output_is $'begun\nmaisbx: stopped at the timeout of 1 s: raise it with --timeout'
}

@test "a timeout ends every process, whoever holds the output" {
	run -124 shell 'trap "" TERM; setsid sleep 6028 & sleep 6028' --timeout 300ms --json
	json_is '[.status, .signal, .denied]' '["timeout",9,["limit:timeout"]]'
	no_process_matches '^sleep 6028'
}

@test "a script that allocates without end is stopped with the reason named" {
	run -137 maisbx sandbox --memory 64m -c 'kept = ["x" * 2**20 + str(n) for n in range(512)]'
	output_is "maisbx: stopped at the memory limit of 64 MiB: raise it with --memory"
}

@test "the JSON result has every key, and is all that is printed" {
	run -0 maisbx sandbox --json -c 'import sys; print(42); sys.stderr.buffer.write(b"\0\xff")'
	json_is 'del(.usage, .receipt)' '{"status":"ok","exit_code":0,"signal":null,"message":null,"stdout":"42\n",'\
'"stderr":"\u0000�","truncated":false,"trust":"unknown","scan":{"verdict":"low","cached":false,"findings":[]},'\
'"denied":[],"artifacts":[],"changes":null}'
	json_is '.usage | [keys, .wall_ms >= 0, .memory_peak_bytes > 1000000]' \
		'[["cpu_ms","memory_peak_bytes","pids_peak","wall_ms"],true,true]'
	json_is '.receipt | [.log, .seq, (.hash | length), (.signature | length)]' "[\"$AUDIT\",2,64,128]"
}

@test "an exit code and a signal are told apart" {
	run -139 shell 'exit 139' --json
	json_is '[.status, .exit_code, .signal]' '["failed",139,null]'
	run -143 shell 'kill -TERM $$' --json
	json_is '[.status, .exit_code, .signal]' '["signal",null,15]'
}

@test "a missing or unrunnable command exits with 127 or 126" {
	run -127 maisbx sandbox -- nowhere
	output_has "not found"
	run -126 maisbx sandbox --json -- /etc/passwd
	json_is .status '"error"'
	printf '#!/nowhere\n' >"$WORK/script"
	chmod +x "$WORK/script"
	run -127 maisbx sandbox --ro "$WORK/script:/script" -- /script
}

@test "a wrong request exits with 125, and with --json says so in JSON" {
	touch "$WORK/notes.txt"
	while IFS='|' read -r -u 5 words text; do
		# shellcheck disable=SC2086
		run -125 maisbx sandbox --json ${words//WORK/$WORK}
		json_is .status '"error"'
		expect_in "$(jq -r .message <<<"$output")" "$text"
	done 5<<-'CASES'
		|give a FILE
		WORK/absent.py|no such file or directory
		WORK|is a directory
		WORK/notes.txt|give --lang
		--lang cobol -c 1|choose from python
		--timeout soon -c 1|give a time
		--timeout 0 -c 1|give a time
		--memory 64 -c 1|at least 1m
		--cpus -1 -c 1|give a number of CPUs
		--env NOT_SET_HERE -c 1|that variable is not set
		--ro WORK/absent -c 1|no such file or directory
		--rw WORK:relative -c 1|DST must be an absolute path
		--ro WORK:/code -c 1|it would cover the code
		--ro WORK:/a --rw WORK:/a/ -c 1|two shares go to /a
		--ro WORK/notes.txt:/usr/new/k -c 1|/usr is read-only in the sandbox: give a DST outside it, or first create the file /usr/new/k
		--ro WORK/notes.txt:/bin/new -c 1|first create the file /usr/bin/new
		--ro WORK/bundle:/a --ro WORK/notes.txt:/a/k -c 1|/a is read-only in the sandbox
		--ro WORK/notes.txt:/usr/share -c 1|a file cannot take the place of /usr/share
		--rootfs WORK/absent -c 1|--rootfs
		--trust oci -c 1|confines nothing
		--unheard-of -c 1|flag provided but not defined
	CASES
	assert_nothing_left
}

@test "kept output is cut at 1 MiB, and endless output stops the program" {
	run -0 shell 'head -c 2000000 /dev/zero | tr "\0" x' --json
	json_is '[.status, .truncated, (.stdout | length)]' '["ok",true,1048576]'
	run -137 shell 'head -c 100000000 /dev/zero | tr "\0" x' --json
	json_is '[.status, .denied]' '["output",["limit:output"]]'
}

@test "the language comes from the name, the first line or --lang" {
	printf '#!/usr/bin/env bash\necho "${BASH:+shell}"\n' >"$WORK/tool"
	run -0 --separate-stderr maisbx sandbox "$WORK/tool"
	output_is shell
	printf '\xef\xbb\xbfprint("python")\r\n' >"$WORK/JOB.PY"
	run -0 maisbx sandbox "$WORK/JOB.PY"
	output_is python
	run -0 maisbx sandbox - <<<'print("piped")'
	output_is piped
	printf '#!/bin/sh\necho "node got $(cat "$1")"\n' >"$ROOTFS/bin/node"
	chmod +x "$ROOTFS/bin/node"
	run -0 --separate-stderr maisbx sandbox --rootfs "$ROOTFS" --lang node -c 'text'
	output_is "node got text"
}

@test "the sandbox has no home, environment, process or network of the host's" {
	HOST_SECRET=1 PASSED=2 run -0 --separate-stderr shell \
		'ls -d /root /home /run/* /sys/class /etc/shadow; echo $HOST_SECRET/$PASSED/$SET; echo /proc/[0-9]*
		tail -n +3 /proc/net/dev | cut -d : -f 1 | xargs; cat /proc/1/environ; true' --env PASSED --env SET=3
	expect "${lines[*]:0:2}" "/2/3 /proc/1 /proc/2"
	[[ ${lines[2]} == lo* && ${lines[2]} != *eth* ]]
	expect "${#lines[@]}" 3
}

@test "only /work and the places for temporary files can be written, and each run starts empty" {
	try='for path in / /usr /etc /code /dev /work /tmp /var/tmp /run /dev/shm; do [ -e $path/a ] || touch $path/a 2>/dev/null && echo $path; done'
	run -0 --separate-stderr shell "$try"
	expect "${lines[*]}" "/work /tmp /var/tmp /run /dev/shm"
	run -0 maisbx sandbox -- find /work /tmp /var/tmp /run /dev/shm -mindepth 1
	output_is ""
}

@test "the user inside is no account of the host" {
	run -0 maisbx sandbox -- cat /proc/self/uid_map
	read -r _ first _ <<<"$output"
	((first > 1000000))
	run -2 getent passwd $((first + 1000))
}

@test "--ro shares for reading and --rw for writing, as the files' owner" {
	mkdir -m 700 "$WORK/in" "$WORK/out"
	echo data >"$WORK/in/file"
	chown -R 4321:4321 "$WORK/in" "$WORK/out"
	cd "$WORK"
	run -1 shell "cp $WORK/in/file /work/out/copy && touch $WORK/in/new" --ro in --rw out:/work/out
	output_has "Read-only file system"
	expect "$(<out/copy) $(stat -c %u:%g out/copy)" "data 4321:4321"
}

@test "a share inside another keeps its own mode, in any order of flags" {
	mkdir -p "$WORK/project/fixed"
	run -1 shell 'touch /p/made /p/fixed/made' --ro "$WORK/project/fixed:/q/../p/fixed" --rw "$WORK/project:/p"
	output_has "/p/fixed/made': Read-only file system"
	[[ -e $WORK/project/made ]]
}

@test "a child that outgrows the memory limit is reported, and its parent's own exit is kept" {
	run -3 shell '/probe allocate 64; exit 3' --memory 32m --ro "$PROBE:/probe" --json
	json_is '[.status, .denied]' '["failed",["limit:memory"]]'
}

@test "output that cannot be written is an error" {
	run -125 bash -c '"$@" >/dev/full' - "${RUNTIME[@]}" sandbox -- echo lost
	output_has "no space left on device"
}

@test "a reader that stalls does not keep maisbx past the timeout, even if it has stderr too" {
	mkfifo "$WORK/pipe"
	exec {pipe}<>"$WORK/pipe"
	run -124 bash -c 'timeout -s KILL 60 "$@" >&'"$pipe" - "${RUNTIME[@]}" sandbox --timeout 1s -- yes
	output_is "maisbx: stopped at the timeout of 1 s: raise it with --timeout"
	run -124 bash -c 'timeout -s KILL 60 "$@" >&'"$pipe 2>&1" - "${RUNTIME[@]}" sandbox --timeout 1s --max-output 1g -- yes
}

@test "a program that ended by itself loses no output to a late reader, which delays neither outcome nor interrupt" {
	late() { eventually grep -qr '"outcome"' "$AUDIT" && sleep 1.5 && wc -c; }
	expect "$(maisbx sandbox -- head -c 100000 /dev/zero | late)" 100000
	rm -r "$AUDIT"
	mkfifo "$WORK/pipe"
	exec {pipe}<>"$WORK/pipe"
	"${RUNTIME[@]}" sandbox -- head -c 100000 /dev/zero >&"$pipe" 3>&- &
	eventually grep -qr '"outcome"' "$AUDIT"
	kill -TERM $!
	wait $!
}

@test "input that the program did not read is left, in a pipe, a file or a socket" {
	each() { while read -r n; do maisbx sandbox -- echo "$n"; done; }
	expect "$(seq 3 | each | xargs)" "1 2 3"
	head -c 300k /dev/urandom >"$WORK/bytes"
	export FIRST="${RUNTIME[*]} sandbox -- head -c 100001"
	parts='$FIRST; echo middle; $FIRST; cat'
	wanted=$({ head -c 100001 && echo middle && cat; } <"$WORK/bytes" | sha256sum)
	expect "$(sh -c "$parts" <"$WORK/bytes" | sha256sum)" "$wanted"
	expect "$(sh -c "$parts" < <(cat "$WORK/bytes") | sha256sum)" "$wanted"
	expect "$(/usr/bin/python3 -c '
import socket, subprocess, sys
ours, theirs = socket.socketpair()
with subprocess.Popen(["sh", "-c", sys.argv[1]], stdin=theirs), ours:
    ours.sendall(sys.stdin.buffer.read())' "$parts" <"$WORK/bytes" | sha256sum)" "$wanted"
}

@test "the program gets all of its input, even if it makes its pipe larger, and never the caller's own file or terminal" {
	seq 100000 >"$WORK/lines"
	maisbx sandbox -c 'import fcntl, os, time; fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, 2**18); time.sleep(0.2); print(open(0).read(), end="")' \
		< <(cat "$WORK/lines") | cmp - "$WORK/lines"
	run -0 maisbx sandbox -- stat -L -c %F /dev/stdin <"$WORK/lines"
	output_is fifo
	run -0 script --quiet --return --command "${RUNTIME[*]} sandbox -- stat -L -c %F /dev/stdin" /dev/null
	expect "${lines[0]}" $'fifo\r'
}

# bats test_tags=guest
@test "SIGTERM to a foreground exec ends all that its command started, and nothing else" {
	start_idle --trust trusted
	for script in 'sleep 6030; echo' '(trap "" TERM; exec setsid sleep 6030) & wait'; do
		"${RUNTIME[@]}" exec "$ID" sh -c "$script" >/dev/null 2>&1 3>&- &
		eventually pgrep -f '^sleep 6030'
		kill -TERM $!
		wait $! || code=$?
		expect "$code" 143
		eventually no_process_matches '^sleep 6030'
	done
	has_status running
}

@test "a demotion keeps the limits that the operator set" {
	run -0 maisbx sandbox --json --pids 150 --ro "$PROBE:/probe" -c \
		'import os; print(os.statvfs("/tmp").f_blocks >> 8, eval("1")); os.execv("/probe", ["probe", "forks", "200"])'
	json_is '[.trust, .stdout]' '["untrusted","100 1\n149\n"]'
	expect_in "$(jq -r .message <<<"$output")" "running as untrusted (verdict high)"
}

@test "threads, subprocesses, multiprocessing, asyncio and a loopback server work at the strictest level" {
	cat >"$WORK/busy.py" <<-'PYTHON'
		import asyncio, concurrent.futures, multiprocessing, shutil, socket, sqlite3, subprocess, tempfile

		async def serve():
		    server = await asyncio.start_server(lambda _, writer: writer.write(b"served\n"), "localhost", 8000)
		    reader, _ = await asyncio.open_connection("127.0.0.1", 8000)
		    return (await reader.readline()).decode().strip()

		with multiprocessing.Pool(2) as pool, concurrent.futures.ThreadPoolExecutor() as threads:
		    print(pool.map(abs, [-1]), threads.submit(abs, -2).result())
		shutil.copytree("/code", tempfile.mkdtemp() + "/copy")
		sqlite3.connect("data.db").execute("create table t (a)")
		print(subprocess.check_output(["/bin/echo", "child"], text=True).strip(), asyncio.run(serve()), socket.getfqdn())
	PYTHON
	run -0 --separate-stderr maisbx sandbox --trust untrusted "$WORK/busy.py"
	output_is $'[1] 2\nchild served localhost'
}

start_waiting() {
	env --default-signal=INT "${RUNTIME[@]}" sandbox --trust trusted --lang shell -c "$1; echo ready; sleep 6029" >"$WORK/output" 2>&1 3>&- &
	eventually pgrep -f '^sleep 6029'
}

@test "an interrupt reaches the program, and a second one stops a program that ignores it" {
	start_waiting true
	kill -INT $!
	wait $! || code=$?
	expect "$code" 130
	start_waiting 'trap "" INT TERM'
	kill -INT $!
	kill -TERM $!
	wait $! || code=$?
	expect "$code" 137
}

@test "if maisbx is killed, the sandbox ends, is recorded and is removed" {
	start_waiting true
	kill -KILL $!
	eventually no_process_matches "maisbx.* --root $STATE"
	no_process_matches '^sleep 6029'
	assert_nothing_left
	expect "$(records -r .event | xargs)" "decision outcome"
}

@test "an outcome that cannot be recorded is not passed over in silence" {
	start_waiting true
	echo damage >>"$(echo "$AUDIT"/*.jsonl)"
	kill -TERM $!
	wait $! || true
	grep -q "the outcome was not recorded" "$WORK/output"
}

@test "a stop from the terminal stops maisbx too, until it is continued" {
	start_waiting true
	kill -TSTP $!
	eventually grep -q stopped "/proc/$!/status"
	eventually pgrep -r T -f '^sleep 6029'
	kill -CONT $!
	eventually pgrep -r S -f '^sleep 6029'
	kill -TERM $!
	wait $! || true
}

@test "if the supervisor is killed, the sandbox does not run on without a deadline" {
	start_waiting true
	kill -KILL "$(pgrep -P $! -x maisbx-watch)"
	wait $! || code=$?
	expect "$code" 125
	grep -q "its supervisor was killed" "$WORK/output"
}
