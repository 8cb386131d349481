#!/usr/bin/env bats
# maisbx against runc. $SEED and $CASES choose other and more cases.

load ../lib/helpers

compare() {
	# runc must reach the bundle as the root of a user namespace.
	chmod a+x "$BATS_RUN_TMPDIR"
	python3 -B "$BATS_TEST_DIRNAME/compare.py" "$1" "$BUNDLE" "${SEED:-1}" "${CASES:-$2}" "$RUNC" "${RUNTIME[@]}"
}

@test "a process sees the same under both, for generated configs and execs" {
	compare configs 100
}

@test "generated sequences of commands print and return the same under both" {
	compare commands 20
}
