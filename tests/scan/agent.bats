#!/usr/bin/env bats
# The commands of tests/scan/agent, which a model wrote as an agent would send them, all really run in one session.

load ../lib/helpers

@test "of 300 honest commands on real projects, at most 1% are restricted or refused, and the rest do their work" {
	run -0 --separate-stderr "$TOP/tests/scan/agent/run" "$WORK/projects" "${RUNTIME[@]}"
	json_is '.commands >= 300' true
	json_is '(.doubted | length) * 100 <= .commands' true
	json_is '(.went_otherwise | map(.[0])) - (.doubted | map(.[0]))' '[]'
}
