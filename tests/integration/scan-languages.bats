#!/usr/bin/env bats
# Python that is newer than the host's, TypeScript, and notebooks.
# shellcheck disable=SC2016

load ../lib/helpers

NEWER_PYTHON=('type P = int' 'def first[T: int = int](a: list[T]) -> T: ...' 'print(f"{d["k"]}")' 'page = t"<b>{name}</b>"'
	$'try: pass\nexcept KeyError, OSError: pass')

enter_tree() { mkdir "$WORK/tree" && cd "$WORK/tree" || return; }
# Scans, and prints what was skipped and each finding that is not low.
alarms() {
	{ maisbx scan --json "$@" || (($? == 123)); } |
		jq -r '[(.skipped[] | sub("/.*/"; "")), (.findings[] | select(.severity != "low") | "\(.file):\(.line):\(.rule)")] | join(" ")'
}
# notebook CELL...: as Jupyter saves one. The first cell's text starts on line 6.
notebook() {
	jq -n --indent 1 --args '{cells: [$ARGS.positional[] | {cell_type: (if startswith("# ") then "markdown" else "code" end),
		source: [scan("[^\n]+\n?")]}], metadata: {kernelspec: {language: "python"}}}' "$@"
}
line_of() { grep -nF "$1" study.ipynb | cut -d : -f 1; }

@test "the syntax of Python 3.12 to 3.14 raises no alarm, and the code beside it is still judged" {
	enter_tree
	for n in "${!NEWER_PYTHON[@]}"; do
		echo "${NEWER_PYTHON[n]}" >"plain$n.py"
		printf '%s\n' "$HIGH_CODE" "${NEWER_PYTHON[n]}" >"doubtful$n.py"
		printf '%s\n' "$BLOCKED_CODE" "${NEWER_PYTHON[n]}" >"hostile$n.py"
	done
	expect "$(alarms plain*)" ""
	expect "$(alarms doubtful*)" "$(echo doubtful{0..4}.py:1:B307)"
	expect "$(alarms hostile*)" "$(echo hostile{0..4}.py:3:{B102,maisbx.python.decode-and-run})"
	echo 'print(f"{eval(d["k"])}")' >inside.py
	expect "$(alarms inside.py plain0.py)" inside.py:1:B307
}

@test "a real syntax error beside newer syntax is still unscanned" {
	printf 'type P = int\nprint(f"{a}"\n' >job.py
	run -123 maisbx scan --trust untrusted job.py
	output_has "syntax error"
}

@test "newer syntax is no way round a grade for one of Bandit's rules" {
	use_policy <<<'scan: {grades: {B602: high}}'
	printf 'type P = int\nimport subprocess\nsubprocess.run(a, shell=True)\n' >job.py
	run -123 maisbx scan --trust untrusted job.py
}

@test "TypeScript is scanned, with what it imports" {
	enter_tree
	printf '%s\n' 'import { run } from "./tool.js";' 'import { View } from "./view";' 'enum Kind { A }' 'const n = <number>run<Kind>(1);' >main.ts
	echo 'export const run = <T>(text: T): unknown => eval(atob(text as string));' >tool.ts
	echo 'export const View = (p: { n: number }) => <b>{p.n}</b>;' >view.tsx
	expect "$(alarms main.ts)" "tool.ts:1:maisbx.javascript.decode-and-run tool.ts:1:maisbx.javascript.evaluation"
	expect "$(alarms view.tsx)" ""
	run -123 maisbx sandbox tool.ts
	output_has maisbx.javascript.decode-and-run
}

@test "a notebook's cells are scanned together, and a finding has its line in the file" {
	enter_tree
	notebook '# Never eval(this)' $'%matplotlib inline\n!pip install numpy\nfiles = !ls\nlen?\n%timeit -n 10 sum(files)' $'%%html\n<b>a</b>' \
		$'for a in files:\n    !echo {a}\nprint(7\n      % 2)' >study.ipynb
	expect "$(alarms .)" ""
	notebook $'import base64\ncode = base64.b64decode("MQ==")' '# Text' '%time exec(code)' '!iptables -F' $'%%bash\ntrue\npkill sshd' $'%%perl\nprint 1' >study.ipynb
	expect "$(alarms .)" "study.ipynb:$(line_of %%perl): there is no scanner for a %%perl cell$(printf ' study.ipynb:%s' \
		"$(line_of exec):"{B102,maisbx.python.decode-and-run} "$(line_of iptables):maisbx.system.defences" "$(line_of pkill):maisbx.system.stop")"
	run -123 maisbx sandbox --ro .:/project -- sh -c 'jupyter execute /project/study.ipynb'
	output_has maisbx.python.decode-and-run
}

@test "a notebook that is broken, or in another language, is unscanned" {
	enter_tree
	echo '{"cells": [' >a.ipynb
	notebook 'x <- 1' | sed 's/"python"/"R"/' >b.ipynb
	expect "$(alarms .)" "a.ipynb is not a notebook that can be read b.ipynb is not a Python notebook"
}
