#!/usr/bin/env bats

load ../lib/helpers

@test "each command on the sandbox's page prints what the page shows" {
	mkdir "$WORK/project" && cd "$WORK/project"
	# manual.bats runs the one that needs a project.
	mapfile -t commands < <(sed -n 's/^\$ //p' "$TOP/docs/sandbox.md" | grep -v analyse.py)
	((${#commands[@]} > 10))
	for command in "${commands[@]}"; do run_example docs/sandbox.md "$command"; done
}
