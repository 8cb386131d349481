#!/usr/bin/env bats

load ../lib/helpers
load ../lib/sessions
load manual-tools/lib

@test "the commands on the page of sessions print what it shows" {
	mkdir "$WORK/job" && cd "$WORK/job"
	local line shown
	shown=$(blocks docs/sessions.md console)
	# In one shell, as a variable is set on the way.
	while read -r -u 5 line; do
		echo "$line"
		eval "${line#'$ '}" 2>&1 </dev/null || true
	done 5< <(grep '^\$ ' <<<"$shown") >"$WORK/typed"
	expect_in "$shown" "session close"
	diff <(steady <<<"$shown") <(steady <"$WORK/typed")
}
