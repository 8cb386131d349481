#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

@test "--version has the form that Docker parses" {
	run -0 maisbx --version
	[[ ${lines[0]} =~ ^maisbx\ version\ [0-9.]+$ ]]
	expect "$(grep -c version <<<"$output")" 1
}

@test "every command in the help has help of its own" {
	mapfile -t commands < <(maisbx --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\( [a-z]\+\)\?\)  .*/\1/p')
	((${#commands[@]} >= 26))
	for command in "${commands[@]}"; do
		# shellcheck disable=SC2086 # Some have two words.
		run -0 maisbx $command -h
		output_has "usage: maisbx [GLOBAL FLAGS] $command"
	done
}

@test "flags take one dash or two, and their value after a space or an equals sign" {
	set_command true
	cd /
	maisbx run -bundle "$BUNDLE" "$ID"
	maisbx run --bundle="$BUNDLE" --keep=false "$ID"
	maisbx run "$ID" -b "$BUNDLE"
	assert_nothing_left
}

@test "a wrong command line gets one line that says what is wrong" {
	while IFS='|' read -r -u 5 words text; do
		# shellcheck disable=SC2086
		run -1 maisbx $words
		expect "${#lines[@]}" 1
		output_has "$text"
	done 5<<-'CASES'
		launch|unknown command "launch"
		run --nothing x|flag provided but not defined: --nothing
		run --bundle|flag needs an argument: --bundle
		run|usage: maisbx run ID
		state a b|usage: maisbx state ID
		run ../up|invalid container ID format
		delete --force .cache|invalid container ID format
		kill x SIGNOTHING|unknown signal
		list --format yaml|choose from table
		--trust total run a|"total" is not a trust level
		--root / list|--root must not be /
		restore --lsm-mount-context|flag needs an argument
		run --preserve-fds 90 x|was not passed to maisbx
	CASES
}

@test "an error goes to stderr and, as one JSON line, to the log" {
	run -1 maisbx --log "$WORK/log" --log-format json state "$ID"
	output_is "maisbx: container does not exist"
	run -0 cat "$WORK/log"
	json_is '[.level, .msg]' '["error","container does not exist"]'
	date -d "$(jq -r .time "$WORK/log")"
}

@test "spec writes a config that runs, and never overwrites one" {
	rm config.json
	maisbx spec
	run -0 maisbx run "$ID" <<<'echo "$((6 * 7))"; exit'
	output_has 42
	run -1 maisbx spec --bundle "$BUNDLE"
	output_has "config.json exists"
}

@test "features is JSON alone, and each namespace and seccomp action in it works" {
	run -0 maisbx features
	json_is '[.ociVersionMin, (.mountOptions | index("rro") > 0), (.hooks | length)]' '["1.0.0",true,6]'
	use_user_namespace
	edit_config ".linux.namespaces = $(jq '.linux.namespaces | map({type: .})' <<<"$output")
		| .linux.seccomp = {defaultAction: \"SCMP_ACT_ALLOW\"}
		| .linux.seccomp.syscalls = $(jq '.linux.seccomp.actions - ["SCMP_ACT_NOTIFY"] | map({action: ., names: ["acct"]})' <<<"$output")"
	inside true
}

@test "maisbx works with its standard streams closed" {
	set_command sh -c 'echo lost; exit 5'
	maisbx run "$ID" <&- >&- 2>&- || code=$?
	expect "$code" 5
	maisbx audit verify
}
