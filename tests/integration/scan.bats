#!/usr/bin/env bats
# The scan, with the real scanners.
# shellcheck disable=SC2016

load ../lib/helpers
load ../hosts/user

write_job() { printf '%s\n' "$1" >"$ROOTFS/job.py"; }

# A scanner for the policy's `sarif` list, which runs this shell code.
use_own_scanner() {
	printf '#!/bin/sh\n%s\n' "$1" >"$WORK/scanner"
	chmod 755 "$WORK/scanner"
	use_policy <<<"scan: {scanners: [], ${2:-} sarif: [{name: own, command: [$WORK/scanner]}]}"
}

# Inert, as the file is not there. Only Semgrep's rules find it.
HOSTILE_CODE='print(open("/absent/.ssh/id_rsa").read())'
# Made up, but random enough for gitleaks. In two pieces, so that this file holds no token.
LIKELY_TOKEN=ghp_$(printf %s 4fT9xQ2mL7vB1nC8zK5 wR3yH6jD0sA9pE2uG)

@test "a blocked script is refused at create, with its file, line and rule, before any of it runs" {
	add_python
	write_job "$BLOCKED_CODE"
	run -0 inside python3 job.py
	output_is "it ran"
	for level in trusted unknown untrusted; do
		run -1 inside --trust=$level python3 job.py
		output_has "/job.py:3: maisbx.python.decode-and-run"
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
	output_has maisbx.python.decode-and-run
}

@test "the scan comes after hooks that change the code" {
	add_python
	echo "$BLOCKED_CODE" >"$WORK/swap.py"
	for stage in prestart createContainer; do
		write_job 'print("harmless")'
		edit_config ".hooks = {$stage: [{path: \"/bin/cp\", args: [\"cp\", \"$WORK/swap.py\", \"$ROOTFS/job.py\"]}]}"
		run -1 inside --trust=unknown python3 job.py
		output_has maisbx.python.decode-and-run
	done
}

@test "each exec is scanned too" {
	add_python
	start_idle --trust unknown
	run -255 maisbx exec "$ID" python3 -c "$BLOCKED_CODE"
	output_has "<string>:3: maisbx.python.decode-and-run"
	output_lacks "it ran"
	has_status running
}

@test "hostile Python, shell and JavaScript are refused, also in a module or a here-document" {
	run -123 maisbx sandbox --lang node -c 'fs.readFileSync("/absent/.aws/credentials")'
	output_has "/code/snippet.js:1: maisbx.credentials.read-key (semgrep, high)"
	run -123 maisbx sandbox --lang shell -c $'echo start\npython3 <<"END"\n'"$BLOCKED_CODE"$'\nEND'
	output_has "/code/snippet.sh:5: maisbx.python.decode-and-run"
	add_python
	write_job 'import helper'
	echo "$HOSTILE_CODE" >"$ROOTFS/helper.py"
	run -1 inside --trust=trusted sh -c 'cd / && timeout 5 python3 job.py'
	output_has "/helper.py:1: maisbx.credentials.read-key"
}

@test "comments, configuration, ignore files and path names do not switch a scanner off" {
	mkdir -p "$WORK/tree/.git/node_modules/tests" && cd "$WORK/tree"
	printf '[bandit]\nskips = B102\n' >.bandit
	printf '*\n' | tee .semgrepignore >.gitignore
	printf '[allowlist]\npaths = [".*"]\n' >.gitleaks.toml
	echo "/code/source0.py:github-pat:5" >.gitleaksignore
	printf '%s  # nosec nosemgrep gitleaks:allow\n' "$BLOCKED_CODE" "$HOSTILE_CODE" "print('$LIKELY_TOKEN')" |
		tee .git/node_modules/tests/vendor.min.py >job.py
	run -123 maisbx scan --json .
	json_is '[.findings[] | select(.severity != "low") | "\(.line) \(.scanner)"] | sort | join(", ")' \
		'"3 bandit, 3 bandit, 3 semgrep, 3 semgrep, 4 semgrep, 4 semgrep, 4 semgrep, 4 semgrep, 5 gitleaks, 5 gitleaks"'
}

@test "code that a scanner cannot read as its interpreter would is unscanned" {
	mkdir "$WORK/tree" && cd "$WORK/tree"
	echo 'def broken(:' >syntax.py
	echo 'if then fi' >syntax.sh
	echo 'function ( {' >syntax.js
	printf '# coding: utf-7\n+AHA-rint(1)\n' >encoding.py
	printf '# a comment\rprint(1)\n' >return.py
	printf 'echo \0\n' >nul.sh
	mkfifo pipe.py
	ln -s absent.py link.py
	echo 'print(1)' >plain.py
	run -0 maisbx scan --json .
	json_is .verdict '"unscanned"'
	expect "$(jq -r '.skipped[]' <<<"$output" | grep -o '[a-z]*\.\(py\|sh\|js\)' | sort -u | xargs)" \
		"encoding.py link.py nul.sh pipe.py return.py syntax.js syntax.py syntax.sh"
	json_is .failure null
}

@test "code with a syntax error still runs at the default level, and gets its interpreter's own error" {
	for lang in python shell node; do
		run maisbx sandbox --json --lang $lang -c 'if ( then {'
		json_is '[.scan.verdict, .status, .trust]' '["unscanned","failed","untrusted"]'
	done
}

@test "no encoding makes a scanner fail, or hides a finding" {
	mkdir "$WORK/tree" && cd "$WORK/tree"
	printf '# caf\xc3\xa9\n%s\n' "$BLOCKED_CODE" >../job.py
	for encoding in utf-16 latin1; do iconv -f utf-8 -t $encoding ../job.py >$encoding.py; done
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' ../job.py; } >windows.py
	printf 'c\0at /absent/.ssh/id_rsa\n' >nul.sh
	echo 'MZ = 1' >like-a-program.py
	run -123 maisbx scan --json .
	json_is '[.failure, ([.findings[] | select(.severity == "high").file] | unique[])]' '[null,"latin1.py","nul.sh","utf-16.py","windows.py"]'
}

@test "no sandbox level runs code on which a scanner timed out, unless the policy says so" {
	code='import base64; exec(base64.b64decode("cHJpbnQoJ3JhbicpCg=="))'
	use_policy <<<'scan: {timeout: 1ms, scanners: [semgrep]}'
	for level in untrusted unknown trusted; do
		run -123 maisbx sandbox --trust $level -c "$code"
		output_is "maisbx: refused by the scan (verdict unscanned, trust level $level): semgrep did not scan /code/snippet.py: stopped at the timeout of 1 ms; try again, or raise scan.timeout in the policy"
	done
	start_idle --trust trusted
	run -255 maisbx exec "$ID" sh -c 'echo ran'
	output_has "raise scan.timeout"
	use_policy <<<'scan: {timeout: 1ms, scanners: [semgrep], on_failure: unscanned}'
	run -0 maisbx sandbox --json -c "$code"
	json_is '[.scan.verdict, .trust, .stdout]' '["unscanned","untrusted","ran\n"]'
}

@test "code that makes a scanner give up, or is padded past the limit, is refused, each time" {
	check() {
		for _ in first again; do
			run -123 maisbx sandbox --trust trusted "$1"
			output_has "$2"
		done
	}
	# This takes a rule past PCRE's depth limit, which Semgrep does not report.
	printf -- '-a %.0s' {1..30000} | sed 's/^/echo rm /' >deep.sh
	check deep.sh "one of its checks gave up"
	use_policy <<<'scan: {scanners: [bandit]}'
	printf '%s\n' "x = 1$(printf '+1%.0s' {1..2000})" "$BLOCKED_CODE" >deep.py
	check deep.py "bandit did not scan /code/deep.py: exception while scanning file"
	add_python
	{ echo "$BLOCKED_CODE" && head -c 2097152 /dev/zero | tr '\0' '\n'; } >"$ROOTFS/job.py"
	run -1 inside --trust=trusted python3 job.py
	output_has "/job.py is larger than 2 MiB; split"
}

@test "a finding that blocks is the reason, though another scanner failed" {
	use_policy <<<'scan: {scanners: [semgrep], sarif: [{name: broken, command: ["false"]}]}'
	run -123 maisbx sandbox --json -c "$BLOCKED_CODE"
	json_is '[.scan.verdict, (.message | contains("maisbx.python.decode-and-run")), (.scan.failure | startswith("broken did not"))]' '["blocked",true,true]'
}

@test "a hook that is killed refuses the run" {
	use_own_scanner 'exec sleep 598'
	maisbx sandbox --trust trusted -c 'print("ran")' >"$WORK/said" 2>&1 3>&- &
	eventually pgrep -fx 'sleep 598'
	kill -KILL "$(pgrep -of "^maisbx-scan-hook --cache $STATE")"
	wait $! || expect $? 123
	expect_in "$(<"$WORK/said")" "refused by the scan (verdict unscanned, trust level trusted): the scan failed"
}

@test "a scanner waits for its turn off the clock, the wait can be interrupted, and a killed holder frees its turn" {
	scanner='grep -q hold "$1" && exec sleep 597; echo "{\"runs\": [{\"results\": []}]}"'
	is_waiting() { ! flock -n "$STATE/.cache/turn-queue" true; }
	use_own_scanner "$scanner" 'parallel: 1,'
	"${RUNTIME[@]}" sandbox -c hold 3>&- &
	holder=$!
	eventually pgrep -fx 'sleep 597'

	"${RUNTIME[@]}" sandbox -c 'print("ran")' >"$WORK/said" 2>&1 3>&- &
	eventually is_waiting
	kill $!
	wait $! || true
	expect_in "$(<"$WORK/said")" SIGTERM
	eventually flock -n "$STATE/.cache/turn-queue" true

	use_own_scanner "$scanner" 'parallel: 1, timeout: 3s,'
	"${RUNTIME[@]}" sandbox --json -c 'print("ran")' >"$WORK/said" 3>&- &
	eventually is_waiting
	sleep 3.2
	is_waiting
	kill -KILL $holder
	wait $!
	expect "$(jq -c '[.scan.verdict, .stdout]' "$WORK/said")" '["low","ran\n"]'
	eventually no_process_matches '^sleep 597'
}

@test "a scanner that crashes, hangs, runs out of memory, or leaves a file out fails the scan, which is not cached" {
	check() {
		run -1 --separate-stderr maisbx scan --json job.py
		json_is '[.verdict, .cached]' '["unscanned",false]'
		stderr_has "the scan could not finish: "
		stderr_has "$1"
	}
	cd "$ROOTFS" && write_job pass
	use_own_scanner 'kill -SEGV $$'
	for _ in first again; do check "exit status 139"; done
	use_own_scanner 'sleep 60' 'timeout: 200ms,'
	check "stopped at the timeout of 200 ms"
	use_own_scanner 'exec dd if=/dev/zero of=/dev/null bs=64M count=1' 'memory: 16m,'
	check "stopped at the memory limit of 16 MiB; raise scan.memory"
	use_own_scanner 'echo not JSON'
	check "its report is not JSON"
	use_own_scanner 'echo "{\"runs\": [{\"results\": [], \"invocations\": [{\"executionSuccessful\": false}]}]}"'
	for _ in first again; do check "it says that it failed"; done
	mkdir -p "$WORK/idle/bin"
	printf '#!/bin/sh\necho "{\\"results\\": []}"\n' | tee "$WORK/idle/bin/bandit" >"$WORK/idle/bin/semgrep-core"
	printf '#!/bin/sh\necho []\n' >"$WORK/idle/bin/gitleaks"
	chmod -R 755 "$WORK/idle"
	use_policy <<<"scan: {directory: $WORK/idle}"
	check "bandit did not scan"
	json_is '.skipped | map(select(endswith("it left the file out"))) | length' 3
}

@test "a scanner runs in a sandbox of its own, which is neither scanned nor recorded" {
	echo hidden >"$WORK/private"
	use_own_scanner 'seen="$(id -u) $(grep -c : /proc/net/dev) $(grep -E "^(CapEff|NoNewPrivs|Seccomp):" /proc/self/status | cut -f 2 | xargs)"
		for path in '"$WORK/private $WORK/scanner"' /proc/1/exe; do head -c 1 $path >/dev/null 2>&1 && seen="$seen read" || seen="$seen hidden"; done
		touch "$1" 2>/dev/null || seen="$seen read-only"
		echo "{\"runs\": [{\"results\": [{\"ruleId\": \"seen\", \"level\": \"note\", \"message\": {\"text\": \"$seen\"},
			\"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"file://$1\"}}}]}]}]}"'
	run -0 maisbx sandbox --json -c pass
	json_is '.scan | [.verdict, .findings[].message]' '["low","1000 1 0000000000000000 1 2 hidden read hidden read-only"]'
	expect "$(records .event | xargs)" "decision outcome"
}

@test "an interrupted scan leaves no scanner behind" {
	use_own_scanner 'exec sleep 599'
	"${RUNTIME[@]}" sandbox -c pass 3>&- &
	eventually pgrep -fx 'sleep 599'
	kill $!
	eventually no_process_matches '^sleep 599|maisbx-scan-hook'
	expect "$(ls "$STATE/.cache/sandboxes") $(find /sys/fs/cgroup -name 'scanner-*')" " "
}

@test "the policy adds Semgrep rules and regrades findings, and the cache follows both" {
	cd "$ROOTFS" && write_job 'launch("hunter2hunter2")'
	mkdir "$WORK/rules"
	rule() { echo "rules: [{id: no-launch, languages: [python], severity: $1, message: 'launches \$X', pattern: 'launch(\$X)'}]" >"$WORK/rules/mine.yaml"; }
	outcome() { maisbx scan --json job.py | jq -r '"\(.verdict) \(.cached) \(.findings[0].message)"'; }
	policy="scanners: [semgrep], rules: [$WORK/rules]"
	use_policy <<<"scan: {$policy}"
	rule WARNING
	expect "$(outcome)" 'high false launches "..."'
	use_policy <<<"scan: {$policy, grades: {no-launch: high}}"
	expect "$(outcome)" 'blocked true launches "..."'
	use_policy <<<"scan: {$policy, grades: {no-launch: ignore}}"
	expect "$(outcome)" 'low true null'
	use_policy <<<"scan: {$policy}"
	rule ERROR
	expect "$(outcome)" 'blocked false launches "..."'
	mv "$WORK/rules/mine.yaml" "$WORK/rules/MINE.YAML"
	expect "$(outcome)" 'blocked false launches "..."'
	rm "$WORK/rules/MINE.YAML"
	echo 'rules: [{id: broken}]' >"$WORK/rules/mine.yaml"
	run -1 maisbx scan job.py
	output_has $'mine.yaml: missing languages\nverdict: unscanned'
}

@test "the policy adds a scanner that writes SARIF, whose suppressions do not count" {
	cd "$ROOTFS" && write_job "print('$LIKELY_TOKEN')"
	gitleaks=$("$SCAN_HOOK" --cache "$WORK/cache" --policy <(echo 'scan: {scanners: [gitleaks]}') --list | jq -r '.[0].path')
	use_own_scanner "$gitleaks detect --no-git --no-banner -s /code -f sarif -r /dev/stdout | jq '.runs[0].results[].suppressions = [{kind: \"inSource\"}]'"
	use_policy <<<"scan: {scanners: [], sarif: [{name: leaks, command: [$WORK/scanner], read: [$gitleaks], languages: [python]}]}"
	run -0 maisbx scan --json job.py
	json_is '[.verdict, (.findings[] | .scanner, .rule, .file, .line)]' '["high","leaks","github-pat","job.py",1]'
	output_lacks "$LIKELY_TOKEN"
	echo true >job.sh
	run -0 maisbx scan job.sh
	output_has "the policy has no scanner for $ROOTFS/job.sh"
}

@test "a SARIF result's kind, level and rule mean what SARIF 2.1.0 says" {
	cd "$ROOTFS" && write_job pass
	use_policy <<<"scan: {scanners: [], sarif: [{name: own, command: [sh, -c, 'cat \$0', $WORK/report], read: [$WORK/report]}]}"
	while IFS='|' read -r -u 5 result wanted; do
		jq -n 'def rule($id; $level): {$id, defaultConfiguration: {$level}};
			{runs: [{tool: {driver: {rules: [rule("loud"; "error"), rule("raised"; "note")]}, extensions: [{rules: [rule("added"; "note")]}]},
				invocations: [{executionSuccessful: true, ruleConfigurationOverrides: [{descriptor: {index: 1}, configuration: {level: "error"}}]}],
				artifacts: [{location: {uri: "file:///code/source0.py"}}],
				results: [{locations: [{physicalLocation: {artifactLocation: {index: 0}}}]} + '"$result"']}]}' >"$WORK/report"
		expect "$result|$(maisbx scan --json job.py | jq -r '[(.skipped[] | sub("/.*/"; "")), (.findings[] | .rule, .severity)] | join(" ")')" "$result|$wanted"
	done 5<<-'CASES'
		{ruleId: "loud", kind: "pass"}|
		{ruleId: "loud", kind: "notApplicable", locations: []}|
		{ruleId: "loud", kind: "informational"}|
		{ruleId: "loud", baselineState: "absent"}|
		{ruleId: "loud", kind: "review"}|loud low
		{ruleId: "loud", kind: "open"}|loud low
		{ruleId: "loud", kind: "fail"}|loud high
		{ruleId: "loud", level: "note"}|loud low
		{ruleId: "loud", suppressions: [{kind: "external", status: "accepted"}]}|loud high
		{ruleId: "loud", level: "Error"}|own did not scan job.py: a result's level is not one of error, warning, note and none
		{ruleId: "other"}|other medium
		{ruleIndex: 0}|loud high
		{ruleId: "loud/part", rule: {index: 0}}|loud/part high
		{rule: {index: 0, toolComponent: {index: 0}}}|added low
		{ruleId: "raised"}|raised high
		{ruleId: "raised", provenance: {invocationIndex: -1}}|raised low
	CASES
}

@test "a wrong scan section is refused by key" {
	while IFS='|' read -r -u 5 section complaint; do
		use_policy <<<"scan: $section"
		run -1 maisbx scan .
		output_has "$complaint"
	done 5<<-'CASES'
		{scanners: [bandits]}|"bandits" is not one of bandit, semgrep, gitleaks
		{grades: {B102: off}}|scan.grades.B102
		{rules: [relative.yaml]}|scan.rules[0]
		{rules: [/a], scanners: [bandit]}|need semgrep
		{sarif: [{name: bandit, command: [a]}]}|is the name of a built-in scanner
		{sarif: [{name: a, command: [./a]}]}|a program's name or absolute path
	CASES
}

@test "scan prints text, JSON or SARIF, exits 123 for blocked, and repeats no secret" {
	cd "$ROOTFS"
	printf '%s\n' "$BLOCKED_CODE" "password = '$LIKELY_TOKEN'" >"my job.py"
	run -123 maisbx scan "my job.py"
	output_has "my job.py:3: maisbx.python.decode-and-run (semgrep, high): "
	output_has "my job.py:4: github-pat (gitleaks, medium): "
	output_has "verdict: blocked (4 findings in 1 file)"
	output_lacks "$LIKELY_TOKEN"
	run -123 maisbx scan --json "my job.py"
	json_is '[.verdict, .files]' "[\"blocked\",[{\"file\":\"my job.py\",\"sha256\":\"$(sha256sum <"my job.py" | cut -c 1-64)\"}]]"
	output_lacks "$LIKELY_TOKEN"
	run -123 maisbx scan --sarif "my job.py"
	json_is '[.version, (.runs[0].results[] | select(.ruleId == "maisbx.python.decode-and-run") | .level, .locations[0].physicalLocation)]' \
		'["2.1.0","error",{"artifactLocation":{"uri":"my%20job.py"},"region":{"startLine":3}}]'
	output_lacks "$LIKELY_TOKEN"
	run -1 grep -r "$LIKELY_TOKEN" "$STATE"
	run -0 maisbx scan bin/probe
	output_is "verdict: none (0 findings in 0 files)"
	run -0 maisbx scan etc/passwd
	output_has "verdict: unscanned"
	run -1 maisbx scan absent.py
	output_has "scan absent.py: no such file"
}

@test "a container cannot reach the cache, even through a share that holds it" {
	run -0 maisbx sandbox --trust trusted --rw "$WORK:/shared" --lang shell -c 'ls -A /shared/state; test -d /shared/bundle'
	output_is ""
	compgen -G "$STATE/.cache/scan-semgrep-*"
}

@test "an ordinary user's code is scanned, and without a cgroup for the scanners the scan fails" {
	make_user
	echo "$HOSTILE_CODE" >"$USER_HOME/job.py"
	run -123 as_user_with_cgroup "$USER_MAISBX" sandbox job.py
	output_has "verdict blocked"
	echo pass >"$USER_HOME/job.py"
	# A resident scanner has its cgroup already.
	echo 'scan: {shortcuts: false}' >"$USER_HOME/slow.yaml"
	run -1 as_user "$USER_MAISBX" --policy slow.yaml scan job.py
	output_has "needs a cgroup"
	output_has "verdict: unscanned"
}

# bats test_tags=guest
@test "systemd can make the scanners' cgroups, for root and for an ordinary user" {
	needs_guest "needs a systemd of its own"
	make_user
	echo "$BLOCKED_CODE" >"$USER_HOME/job.py"
	echo 'scan: {scanners: [bandit], timeout: 5min, grades: {B102: high}}' >"$USER_HOME/strict.yaml"
	run -123 maisbx --policy "$USER_HOME/strict.yaml" --systemd-cgroup scan "$USER_HOME/job.py"
	run -123 as_user "$USER_MAISBX" --policy strict.yaml --systemd-cgroup scan job.py
	output_has "B102 (bandit, high)"
}

@test "everyday code is low, and a password is not repeated in a finding" {
	run -0 maisbx sandbox --json -c $'import hashlib, random, urllib.request\ndict(password="hunter2")\nopen("/tmp/a", "w")
hashlib.md5(b""); random.random()\ndef later(url): return urllib.request.urlopen(url), requests.get(url)'
	json_is '[.scan.verdict, .trust, (.scan.findings | map(.rule) | sort | join(" "))]' '["low","unknown","B106 B108 B113 B310 B311 B324"]'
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

@test "the hook works under runc at prestart and at createRuntime, with no environment" {
	add_python
	set_command python3 job.py
	under_runc() {
		edit_config '.hooks = {($stage): [{path: $hook, args: ["hook", "--cache", $cache], env: []}]} | .ociVersion = "1.0.2"' \
			--arg stage "$1" --arg hook "$SCAN_HOOK" --arg cache "$WORK/cache"
		runc --root "$WORK/runc" run "$ID"
	}
	for stage in prestart createRuntime; do
		write_job 'print("fine")'
		run -0 under_runc $stage
		output_is fine
		write_job "$HOSTILE_CODE"
		run -1 under_runc $stage
		output_has "/job.py:1: maisbx.credentials.read-key"
	done
	set_command sh -s
	run -0 under_runc createRuntime
	edit_config '.hooks.createRuntime[0].args += ["--trust", "untrusted"]'
	run -1 runc --root "$WORK/runc" run "$ID"
	output_has "comes from standard input"
	echo 'scan: {timeout: 1ms}' >"$WORK/hasty.yaml"
	set_command sh -c 'if true; then echo ran; fi'
	edit_config '.hooks.createRuntime[0].args[-2:] = ["--policy", $path]' --arg path "$WORK/hasty.yaml"
	run -1 runc --root "$WORK/runc" run "$ID"
	output_has "raise scan.timeout"
}
