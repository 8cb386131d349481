# For the tests of sessions. Load it after lib/helpers.
# shellcheck shell=bash

# `list` also shows the changes to projects that are kept there.
export MAISBX_DATA_DIR=$BATS_TEST_TMPDIR/data

# The guest has no scanner for the shell, so by default each script there would be restricted.
GUEST_POLICY='{scan: {scanners: [bandit], timeout: 5min}, levels: {unknown: {verdicts: {unscanned: run}}}}'

# Leaves the ID in $SESSION.
open_session() {
	local flags=()
	if [[ $MAISBX_TEST_HOST == guest ]]; then
		echo "$GUEST_POLICY" | install -m 644 /dev/stdin "$TMPDIR/session-policy.yaml"
		flags=(--policy "$TMPDIR/session-policy.yaml")
	fi
	SESSION=$(maisbx session open "${flags[@]}" "$@")
}

# in_session SCRIPT [FLAG...]
in_session() { maisbx session exec --shell "${@:2}" "$SESSION" -- "$1"; }

# cell CODE [FLAG...]
cell() { maisbx session python "${@:2}" "$SESSION" -c "$1"; }

has_no_session() { [[ $(maisbx session list --json) == "[]" ]]; }

assert_no_session_left() {
	eventually no_process_matches "maisbx.* --root $STATE"
	expect "$(find /sys/fs/cgroup -maxdepth 4 -type d -name 'session-????????????????')" ""
	assert_nothing_left
}

# helper_of_session NAME: the pid of that process of ours, for the one session of this test.
helper_of_session() { pgrep -x "$1" | grep -xF "$(pgrep -f -- "--root $STATE .*session open")"; }
