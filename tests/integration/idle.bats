#!/usr/bin/env bats
# First commands that only wait. ../engines/ordinary.bats has them under engines.
# shellcheck disable=SC2016

load ../lib/helpers

# start_prompt: a shell waits on a pipe, into which `type_in` writes.
start_prompt() {
	mkfifo "$WORK/keys"
	exec 6<>"$WORK/keys"
	set_command sh
	maisbx --trust unknown create "$ID" <&6 >"$WORK/output" 2>&1 3>&-
	maisbx start "$ID"
}
type_in() { echo "$1; echo finished" >&6 && eventually grep -q finished "$WORK/output"; }
trust_now() { maisbx explain --json "$ID" | jq -r .trust; }

@test "a prompt whose input maisbx does not hold has the timeout" {
	use_policy <<<'levels: {trusted: {timeout: 1s}}'
	run -124 inside --trust=trusted sh <<<'sleep 20'
	output_has "stopped at the timeout of 1 s"
}

@test "a program of the image's own is not idle, whatever its name" {
	use_policy <<<'levels: {trusted: {timeout: 1s}}'
	printf '#!/bin/sh\nsleep 20\n' >"$ROOTFS/cat" && chmod +x "$ROOTFS/cat"
	run -124 inside --trust=trusted /cat
	output_has "stopped at the timeout of 1 s"
}

@test "typing at a prompt takes a configured network down before the code runs" {
	use_policy <<<'levels: {unknown: {network: configured}}'
	start_prompt
	ip link add "far$$" type veth peer name near netns "$(state_of pid)"
	nsenter --net --target "$(state_of pid)" ip link set near up
	expect "$(trust_now) $(maisbx exec "$ID" sh -c 'ip link show near | grep -c ",UP"')" "unknown 1"
	type_in 'echo "up: $(ip link show near | grep -c ",UP")"'
	expect_in "$(<"$WORK/output")" "up: 0"
}

@test "a prompt that could not be confined later is demoted as it starts" {
	use_policy <<<'levels: {unknown: {replace_root: false}}'
	start_prompt
	expect "$(trust_now)" untrusted
	type_in 'echo "uid $(id -u)"'
	expect_in "$(<"$WORK/output")" "uid 1000"
}

@test "sleep stays process 1, whose output an exec can write to, and it collects no zombies" {
	start_idle --trust unknown
	run -0 maisbx exec "$ID" sh -c 'echo logged >/proc/1/fd/1; (true &); sleep 0.3; cat /proc/1/comm; ps -o stat | grep -c Z || true'
	expect "${lines[*]}" "sleep 0"
	eventually grep -q logged "$WORK/output"
}

@test "the end is told though the program has closed its output" {
	use_policy <<<'levels: {trusted: {timeout: 1s}}'
	set_command sh -c 'exec >/dev/null 2>&1; sleep 20; true'
	create --trust trusted
	maisbx start "$ID"
	eventually grep -q "stopped at the timeout of 1 s" "$WORK/output"
}
