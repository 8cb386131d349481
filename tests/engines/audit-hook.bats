#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers
load lib

setup_file() { start_podman; }
teardown_file() { stop_podman; }
setup() { :; }
teardown() { remove_podman_containers; }

@test "Podman with runc takes the audit hook from its hooks.d file" {
	local hooks=$BATS_TEST_TMPDIR/hooks.d log=$BATS_TEST_TMPDIR/audit
	mkdir "$hooks"
	jq --arg path "$BUILD/hooks/audit/maisbx-audit-hook" --arg log "$log" \
		'.hook.path = $path | .hook.args += ["--audit-dir", $log]' \
		"$BUILD/hooks/audit/maisbx-audit.json" >"$hooks/maisbx-audit.json"
	PROGRAM=$(command -v runc) podman --hooks-dir "$hooks" run --rm box echo hello
	eventually grep -q '"event":"delete"' "$log/000000000001.jsonl"
	expect "$(jq -c '.command // .event' "$log"/*.jsonl | xargs)" "[echo,hello] outcome delete"
	"$MAISBX" audit verify "$log"
}
