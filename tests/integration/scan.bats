#!/usr/bin/env bats
# The scan gate, with the real scanners.
# shellcheck disable=SC2016

load ../lib/helpers

write_job() { printf '%s\n' "$1" >"$ROOTFS/job.py"; }

# Asks the hook alone, so that nothing is run.
verdict_for() {
	as_json_array "$@" | jq --arg rootfs "$ROOTFS" '{$rootfs, process: {args: ., cwd: "/", env: ["PATH=/bin"]}}' |
		"$SCAN_HOOK" --cache "$WORK/cache" 2>/dev/null | jq -r .verdict
}

@test "a blocked script is refused at create, with its file, line and rule, before any of it runs" {
	add_python
	write_job "$BLOCKED_CODE"
	run -0 inside python3 job.py
	output_is "it ran"
	for level in trusted unknown untrusted; do
		run -1 inside --trust=$level python3 job.py
		output_has "/job.py:3: B602"
		output_lacks "it ran"
		assert_nothing_left
	done
}

@test "the scan reads what the container sees, through mounts and symlinks" {
	add_python
	write_job 'print("the image")'
	echo "$BLOCKED_CODE" >"$WORK/real.py"
	bind "$WORK/real.py" /job.py bind
	ln -s /job.py "$ROOTFS/link"
	run -1 inside --trust=unknown python3 /link
	output_has B602
}

@test "the scan comes after hooks that change the code" {
	add_python
	echo "$BLOCKED_CODE" >"$WORK/swap.py"
	for stage in prestart createContainer; do
		write_job 'print("harmless")'
		edit_config ".hooks = {$stage: [{path: \"/bin/cp\", args: [\"cp\", \"$WORK/swap.py\", \"$ROOTFS/job.py\"]}]}"
		run -1 inside --trust=unknown python3 job.py
		output_has B602
	done
}

@test "each exec is scanned too" {
	add_python
	start_idle --trust unknown
	run -255 maisbx exec "$ID" python3 -c "$BLOCKED_CODE"
	output_has "<string>:3: B602"
	output_lacks "it ran"
	has_status running
}

@test "the code cannot talk its way past the scan" {
	cp "$PROBE" "$ROOTFS/bin/python"
	write_job "$BLOCKED_CODE  # nosec"
	printf '[bandit]\nskips = B602\n' >"$ROOTFS/.bandit"
	expect "$(verdict_for python job.py)" blocked
	mkdir "$ROOTFS/.git"
	cp "$ROOTFS/job.py" "$ROOTFS/.git/notes.txt"
	expect "$(verdict_for python .git/notes.txt)" blocked
	write_job 'def broken(:'
	expect "$(verdict_for python job.py)" unscanned
	head -c 3000000 /dev/zero | tr '\0' '\n' >"$ROOTFS/job.py"
	expect "$(verdict_for python job.py)" unscanned
	mkfifo "$ROOTFS/pipe.py"
	expect "$(verdict_for python pipe.py)" unscanned
}

@test "everyday code is low, and a password is not repeated in a finding" {
	run -0 maisbx sandbox --json -c $'import hashlib, random\ndict(password="hunter2")\nopen("/tmp/a", "w")\nhashlib.md5(b""); random.random()'
	json_is '[.scan.verdict, .trust, (.scan.findings | any(.rule == "B106"))]' '["low","unknown",true]'
	output_lacks hunter2
	run -1 grep -r hunter2 "$STATE" "$AUDIT"
}

@test "each level treats each verdict as the table says" {
	outcome() { maisbx sandbox --json --trust "$@" | jq -r '"\(.scan.verdict):\(.status):\(.trust)"'; }
	row() { for level in untrusted unknown trusted; do outcome $level "$@"; done | xargs; }
	expect "$(row -c "$HIGH_CODE")" "high:ok:untrusted high:ok:untrusted high:ok:trusted"
	expect "$(row -- sh -s </dev/null)" "unscanned:blocked:untrusted unscanned:ok:untrusted unscanned:ok:trusted"
	expect "$(row -- true)" "none:ok:untrusted none:ok:unknown none:ok:trusted"
}

@test "a verdict is cached by the code's bytes" {
	cached() { maisbx sandbox --json -c "$1" | jq -r '"\(.scan.verdict):\(.scan.cached)"'; }
	expect "$(cached "$BLOCKED_CODE") $(cached "$BLOCKED_CODE") $(cached 'pass')" "blocked:false blocked:true low:false"
}

@test "without a scanner, or without the hook, code is unscanned and never low" {
	mkdir -p "$WORK/some/bin"
	echo "scan: {directory: $WORK/some, scanners: [bandit]}" >"$WORK/policy.yaml"
	run -123 maisbx sandbox --policy "$WORK/policy.yaml" --trust untrusted -c 'print(1)'
	output_has "verdict unscanned"
	output_has "bandit did not scan /code/snippet.py: it is not installed"
	run -0 unshare --mount sh -c 'mount --bind /dev/null "$0"; exec "$@"' "$SCAN_HOOK" "${RUNTIME[@]}" sandbox --json -c 'print(1)'
	json_is '[.scan.verdict, .trust]' '["unscanned","untrusted"]'
}

@test "the hook works as a plain prestart hook under runc" {
	add_python
	edit_config '.hooks.prestart = [{path: $hook}] | .ociVersion = "1.0.2"' --arg hook "$SCAN_HOOK"
	set_command python3 job.py
	write_job 'print("fine")'
	run -0 runc --root "$WORK/runc" run "$ID"
	output_is fine
	write_job "$BLOCKED_CODE"
	run -1 runc --root "$WORK/runc" run "$ID"
	output_has "/job.py:3: B602"
}
