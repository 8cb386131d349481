#!/usr/bin/env bats
# `maisbx scan` on a project's directory, as CI uses it.

load ../lib/helpers

enter_tree() { mkdir "$WORK/tree" && cd "$WORK/tree" || return; }

@test "a hostile file is found among 110,000 data files, by scan and before a run" {
	mkdir "$WORK/tree" && mount -t tmpfs tmpfs "$WORK/tree" && cd "$WORK/tree"
	{ seq -f %.0f.csv 100000 && seq 10000; } | xargs touch
	echo 'import zeal' >main.py
	echo "$BLOCKED_CODE" >zeal.py
	use_policy <<<'scan: {scanners: [bandit], grades: {B102: high}}'
	run -123 maisbx scan --json .
	json_is '[.skipped, .files[].file]' '[[],"main.py","zeal.py"]'
	run -123 maisbx sandbox --ro .:/project -- python3 /project/main.py
	output_has "/project/zeal.py:3: B102"
}

@test "a project is scanned in batches, to its last file" {
	enter_tree
	touch {1..600}.py
	echo "$BLOCKED_CODE" >zeal.py
	use_policy <<<'scan: {scanners: [bandit], grades: {B102: high}}'
	run -123 maisbx scan --json .
	json_is '[.skipped, (.files | length), .findings[-1].file]' '[[],601,"zeal.py"]'
}

@test "a scan that gives up never exits with 0" {
	enter_tree
	use_policy <<<'scan: {scanners: []}'
	head -c 2097153 /dev/zero | tr '\0' '\n' >large.py
	echo 'import large' >main.py
	for path in . main.py; do
		run -1 maisbx scan $path
		output_has "the scan could not finish: large.py is larger than 2 MiB"
	done
	run -123 maisbx scan --trust trusted .
	output_has "trust level trusted refuses this: large.py is larger"
	rm ./*
	touch {1..10001}.sh
	run -1 --separate-stderr maisbx scan .
	stderr_has "more than 10000 files"
}

@test "with --trust, scan exits as that level would decide" {
	enter_tree
	echo pass >low.py
	echo "$HIGH_CODE" >high.py
	echo 'print 1' >unscanned.pl
	echo "$BLOCKED_CODE" >blocked.py
	use_policy <<<'{default_level: untrusted, scan: {scanners: [bandit], grades: {B102: high}}, levels: {unknown: {verdicts: {high: refuse}}}}'
	exits() { for name in low.py high.py unscanned.pl blocked.py; do maisbx scan "$@" $name &>/dev/null && echo 0 || echo $?; done | xargs; }
	expect "$(exits)" "0 0 0 123"
	expect "$(exits --trust untrusted)" "0 0 123 123"
	expect "$(exits --trust unknown)" "0 123 0 123"
	expect "$(exits --trust trusted)" "0 0 0 123"
}

@test "code in a language that has no scanner is listed as not scanned, and data is not" {
	enter_tree
	touch app.go tool.pl notes.txt data.json
	listed="$PWD/app.go is Go, for which there is no scanner
$PWD/tool.pl is Perl, for which there is no scanner"
	run -0 maisbx scan .
	output_is "${listed//"$PWD/"/not scanned: }"$'\nverdict: unscanned (0 findings in 0 files)'
	expect "$(maisbx scan --json . | jq -r '.skipped[]')" "$listed"
	expect "$(maisbx scan --sarif . | jq -r '.runs[0].invocations[0].toolExecutionNotifications[].message.text')" "$listed"
}

@test "the manual's examples of a refusal, a project and a scan that cannot finish print what it shows" {
	enter_tree
	example docs/scanning.md python >job.py
	run_example docs/scanning.md "maisbx sandbox job.py"
	mkdir project && touch project/app.go
	echo "$HIGH_CODE" >project/main.py
	run_example docs/scanning.md "maisbx scan --trust"
	echo 'scan: {timeout: 1ms}' >hasty.yaml
	run_example docs/scanning.md "maisbx sandbox --policy"
}

@test "a script in a tree is known by its #! line, if it has no extension or can be run" {
	enter_tree
	echo '#!/bin/sh' | tee tool hook.cgi >notes.txt
	chmod +x hook.cgi
	use_policy <<<'scan: {scanners: []}'
	run -0 maisbx scan --json .
	json_is '[.files[].file]' '["hook.cgi","tool"]'
}
