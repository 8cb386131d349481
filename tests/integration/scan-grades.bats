#!/usr/bin/env bats
# What a finding counts for, and code that the policy approves.
# shellcheck disable=SC2016

load ../lib/helpers

SHELL_CODE=$'import subprocess\nd = "/usr"\nsubprocess.run(f"ls -d {d}", shell=True)'
PICKLE_CODE=$'import pickle\npickle.dump(7, open("own", "wb"))\nprint(pickle.load(open("own", "rb")))'

verdict() { maisbx sandbox --json "$@" | jq -r .scan.verdict; }
# The entry that a refusal offers.
offered() { grep -o '{sha256: .*}' <<<"$output"; }

@test "a command for a shell, and a pickle of the program's own, run at their level with no message" {
	run -0 maisbx sandbox -c "$SHELL_CODE"
	output_is /usr
	run -0 maisbx sandbox -c "$PICKLE_CODE"
	output_is 7
	expect "$(records 'select(.event == "decision") | .trust, .verdict' | xargs)" "unknown low unknown low"
}

@test "the upgrade note's line brings back Bandit's own grades" {
	use_policy < <(echo scan: && grep '^  grades: ' "$TOP/docs/upgrading.md")
	expect "$(verdict -c "$SHELL_CODE") $(verdict -c "$PICKLE_CODE") $(verdict -c 'import os; os.system("true")')" "blocked high low"
}

@test "a level's grades come before the policy's, in a run and in scan --trust" {
	use_policy <<<'{scan: {grades: {B602: ignore}}, levels: {untrusted: {grades: {B602: high}}, trusted: {grades: {B307: ignore}}}}'
	expect "$(verdict --trust untrusted -c "$SHELL_CODE") $(verdict -c "$SHELL_CODE")" "blocked low"
	expect "$(verdict --trust trusted -c "$HIGH_CODE") $(verdict -c "$HIGH_CODE")" "low high"
	echo "$SHELL_CODE" >job.py
	run -0 maisbx scan job.py
	run -123 maisbx scan --trust untrusted job.py
	output_has "job.py:3: B602 (bandit, high)"
}

@test "an annotation can make a grade stricter, and never laxer" {
	add_python
	use_policy <<<'levels: {unknown: {grades: {B102: ignore}}, own: {extends: unknown, grades: {B602: high, maisbx.python.decode-and-run: ignore}}}'
	run -0 inside --trust=own python3 -c "$BLOCKED_CODE"
	edit_config '.annotations["dev.maisbx.trust"] = "own"'
	run -1 inside --trust=unknown python3 -c "$BLOCKED_CODE"
	output_has "maisbx.python.decode-and-run (semgrep, high)"
	run -1 inside --trust=unknown python3 -c "$SHELL_CODE"
	output_has "B602 (bandit, high)"
}

@test "the entry that a refusal prints lets that exact code run, and the record says so" {
	echo "$BLOCKED_CODE" >job.py
	run -123 maisbx sandbox job.py
	use_policy <<<"scan: {approved: [$(offered)]}"
	run -0 maisbx sandbox --trust untrusted job.py
	output_is "it ran"
	sum=$(sha256sum <job.py | cut -c 1-64)
	expect "$(records 'select(.event == "decision") | .approved[]? | .sha256, .reason' | xargs)" "$sum WHY"
	run -0 maisbx scan job.py
	output_is "approved: $sum: WHY"$'\nverdict: low (0 findings in 1 file)'
	echo >>job.py
	run -123 maisbx sandbox job.py
}

@test "approval covers what is written in a file, and not what it imports" {
	mkdir "$WORK/project" && cd "$WORK/project"
	printf '%s\n' "python3 -c '$BLOCKED_CODE'" 'eval "$1"' >job.sh
	echo 'import helper' >main.py
	echo "$BLOCKED_CODE" >helper.py
	use_policy <<<"scan: {approved: [$(sha256sum job.sh main.py | awk '{ printf "{sha256: %s, reason: read},", toupper($1) }')]}"
	run -0 maisbx scan --trust untrusted job.sh
	run -123 maisbx sandbox --ro .:/project -- python3 /project/main.py
	expect "$(records '.code[]? | .file, .left_out' | xargs)" "/project/main.py it is approved /project/helper.py null"
	run -123 maisbx scan main.py
	output_has "helper.py:3: maisbx.python.decode-and-run"
}

@test "approval does not cover other text on the same command line" {
	use_policy <<<"scan: {approved: [{sha256: $(printf x=1 | sha256sum | cut -c 1-64), reason: read}]}"
	run -123 maisbx sandbox -- python3 -m timeit -n1 -r1 x=1 "$BLOCKED_CODE"
	output_has maisbx.python.decode-and-run
}

@test "code that cannot be read can be approved too" {
	run -123 maisbx sandbox --trust untrusted -c 'print('
	use_policy <<<"scan: {approved: [$(offered)]}"
	run -1 maisbx sandbox --trust untrusted -c 'print('
	output_has SyntaxError
}

@test "an entry needs a whole hash and a reason" {
	use_policy <<<'scan: {approved: [{sha256: abc, reason: read}]}'
	run -1 maisbx scan .
	output_has "give the 64 digits"
	use_policy <<<"scan: {approved: [{sha256: $(printf %064d 1)}]}"
	run -1 maisbx scan .
	output_has reason
}
