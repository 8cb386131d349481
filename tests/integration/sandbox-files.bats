#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# What goes into a sandbox and comes out of it, other users, gVisor, and the templates.

load ../lib/helpers
load ../hosts/user

@test "--out returns regular files, and never follows a link on either side" {
	mkdir "$WORK/out" "$WORK/canary"
	echo untouched >"$WORK/canary/file"
	ln -s "$WORK/canary/file" "$WORK/out/plain"
	ln -s "$WORK/canary" "$WORK/out/trap"
	run -3 maisbx sandbox --json --out "$WORK/out" -c '
import os, pathlib
for name in "plain", "deep/er/file", "trap/file", ".cache/x", "bad\x1b":
    pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
    pathlib.Path(name).write_text("hi\n")
os.symlink("/usr/bin/true", "link")
os.symlink("/usr", "linked")
os.mkfifo("fifo")
raise SystemExit(3)'
	json_is '.artifacts | map([.path, .bytes])' '[["deep/er/file",3],["plain",3]]'
	json_is .artifacts[1].sha256 "\"$(sha256sum <"$WORK/out/plain" | cut -c1-64)\""
	expect_in "$(jq .message <<<"$output")" "and 4 more"
	expect "$(cd "$WORK/out" && find . -type f -printf '%p %U\n' | sort | xargs)" "./deep/er/file 0 ./plain 0"
	expect "$(cat "$WORK/canary/"*)" untouched
}

@test "--out stays within its cap, whatever holes and links the files have, and works after a timeout" {
	use_policy <<<'levels: {unknown: {file_size: 1m}}'
	run -124 maisbx sandbox --json --timeout 3s --out "$WORK/new/out" -c '
import os, time
with open("a", "wb") as f: f.truncate(400_000)
for name in "bcd": os.link("a", name)
time.sleep(60)'
	json_is '[.artifacts[].path, .denied]' '["a","b",["limit:timeout","limit:artifacts"]]'
	run -125 maisbx sandbox --out "$WORK/new/out/a" -- echo it ran
	output_lacks "it ran"
}

@test "runs that share a destination do not mix up their files" {
	for name in a b; do
		maisbx sandbox --out "$WORK/out" -c "for n in range(900): print('$name', n, sep='', file=open(f'$name{n}', 'w'))" 3>&- &
		runs+=($!)
	done
	wait "${runs[0]}"
	wait "${runs[1]}"
	expect "$(cd "$WORK/out" && grep -r . | awk -F: '$1 == $2' | wc -l)" 1800
}

@test "--max-output caps what is kept and what is passed on" {
	run -0 maisbx sandbox --json --max-output 3m -- head -c 2M /dev/zero
	json_is '[(.stdout | length), .truncated]' '[2097152,false]'
	run -137 --separate-stderr maisbx sandbox --max-output 6 -- yes
	output_is $'y\ny\ny'
	stderr_has "output limit of 6 bytes"
}

@test "the JSON result is valid for any bytes" {
	head -c 300k /dev/urandom >"$WORK/bytes"
	maisbx sandbox --json -- cat <"$WORK/bytes" >"$WORK/result"
	python3 -c 'import json, sys; assert len(json.load(open(sys.argv[1], encoding="utf-8"))["stdout"]) > 200_000' "$WORK/result"
}

@test "--stats reports usage while it runs, and only a terminal gets a summary" {
	run -0 --separate-stderr maisbx sandbox --json --stats -c $'import time\na = b"x" * 50 * 2**20\ntime.sleep(2.5)'
	json_is .status '"ok"'
	expect "$(jq -s 'length >= 2 and any(.memory_bytes > 50e6 and .pids == 2)' <<<"$stderr")" true
	run -1 script --quiet --return --command "${RUNTIME[*]} sandbox -- false" /dev/null
	[[ $output =~ exit\ code\ 1\ in\ [0-9.]+\ s,\ [0-9]+\ MiB,\ trust\ unknown,\ verdict\ none ]]
	run -1 maisbx sandbox -- false
	output_is ""
}

@test "a script in a shared project imports its neighbours, and a shared virtualenv is used" {
	mkdir "$WORK/project"
	echo 'import helper, installed; print(helper.a + installed.b)' >"$WORK/project/main.py"
	echo 'a = 40' >"$WORK/project/helper.py"
	/usr/bin/python3 -m venv --without-pip "$WORK/venv"
	echo 'b = 2' >"$(echo "$WORK"/venv/lib/*/site-packages)/installed.py"
	run -0 maisbx sandbox --ro "$WORK/project:/project" --ro "$WORK/venv" "$WORK/project/main.py"
	output_is 42
	run -1 maisbx sandbox --ro "$WORK/venv" "$WORK/project/main.py"
	output_has "No module named 'helper'"
	mkdir -p "$WORK/elsewhere/bin"
	touch "$WORK/elsewhere/bin/python3"
	ln -sf "$WORK/elsewhere/bin/python3" "$WORK/venv/bin/python3"
	run -0 maisbx sandbox --ro "$WORK/venv" -- true
	output_has "if you trust it, add --ro $WORK/elsewhere"
}

# bats test_tags=guest
@test "an ordinary user's sandbox has its limits, its files and a log of its own" {
	make_user
	run -0 as_user_with_cgroup "$USER_MAISBX" sandbox --json --out returned -- dd if=/dev/zero of=file count=1
	json_is '[.artifacts[].path, .trust]' '["file","unknown"]'
	expect "$(stat -c %U "$USER_HOME/returned/file")" tester
	run -137 as_user_with_cgroup "$USER_MAISBX" sandbox --memory 16m -- dd if=/dev/zero of=/dev/null bs=64M count=1
	output_has "memory limit of 16 MiB"
	as_user "$USER_MAISBX" audit verify
	# With no cgroup of its own it gets one from the user's systemd, or is told how.
	run as_user "$USER_MAISBX" sandbox --memory 16m -- dd if=/dev/zero of=/dev/null bs=64M count=1
	if [[ $MAISBX_TEST_HOST == guest ]]; then output_has "memory limit of 16 MiB"; else output_has "systemd-run --user --scope"; fi
}

gvisor() { maisbx sandbox --isolation gvisor "$@"; }

@test "under gVisor the code has another kernel, and the same confinement, result and record" {
	mkdir "$WORK/shared"
	run -3 gvisor --json --out "$WORK/out" --ro "$WORK/shared:/shared" --env MY_TOKEN=abcdefgh -c '
import os, socket, threading
def attempt(action):
    try: action(); print("ok", end=" ")
    except OSError: print("no", end=" ")
print(os.uname().release, os.getuid(), os.environ["MY_TOKEN"], input(), end=" ")
for path in "made", "/usr/x", "/shared/x", "/.gvisor/run/x": attempt(lambda: open(path, "w"))
attempt(lambda: socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, 15))
threading.Thread(target=print, args=[len(socket.if_nameindex())]).start()
raise SystemExit(3)' <<<typed
	json_is '.stdout | split(" ")[1:] | join(" ")' '"1000 [REDACTED] typed ok no no no no 1\n"'
	json_is ".stdout | startswith(\"$(uname -r) \")" false
	json_is '[.status, .artifacts[].path]' '["failed","made"]'
	expect "$(records -r 'select(.event == "decision") | .isolation')" gvisor
	run -123 gvisor -c "$BLOCKED_CODE"
	run -127 gvisor -- nothing
	run -125 gvisor --allow-command true -- true
}

@test "under gVisor the limits bite" {
	run -124 gvisor --timeout 2s -- sleep 60
	run gvisor --json --memory 128m -- dd if=/dev/zero of=/dev/null bs=300M count=1
	json_is .status '"memory"'
	run -0 gvisor --pids 10 --ro "$PROBE:/probe" -- /probe forks 40
	((output >= 8 && output <= 10))
}

@test "each language's template runs its script, at the level unknown" {
	while IFS='|' read -r -u 5 name file code; do
		rm -rf config.json code
		maisbx spec --template "$name"
		mkdir code
		echo "$code" >"code/$file"
		add_python
		run -0 maisbx run "$ID" </dev/null
		output_is "$name 1000"
		expect "$(records -r 'select(.event == "decision") | .trust' | tail -n 1)" unknown
	done 5<<-'CASES'
		python|main.py|import os; print("python", os.getuid())
		node|main.js|console.log("node", process.getuid())
		shell|main.sh|echo shell $(id -u)
	CASES
	run -1 maisbx spec --template perl
	output_has "choose from default|python"
}

@test "the rootless template runs as the user who wrote it" {
	make_user
	make_rootfs "$USER_HOME/template/rootfs"
	chown -hR tester: "$USER_HOME/template"
	as_user "$USER_MAISBX" spec --rootless --bundle template
	BUNDLE=$USER_HOME/template edit_config '.process.terminal = false | .process.args = ["cat", "/proc/self/uid_map"]'
	expect "$(as_user "$USER_MAISBX" run --bundle template "$ID" | xargs)" "0 $USER_ID 1"
}
