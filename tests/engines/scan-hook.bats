#!/usr/bin/env bats
# The scan hook under an engine and a runtime that know nothing of maisbx.

load ../lib/helpers
load lib

setup_file() { start_podman; }
teardown_file() { stop_podman; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }
teardown() { remove_podman_containers; }

@test "Podman with runc takes the scan hook from its hooks.d file" {
	mkdir hooks.d code
	jq --arg path "$SCAN_HOOK" '.hook.path = $path' "$BUILD/hooks/scan/maisbx-scan.json" >hooks.d/maisbx-scan.json
	with_hook() { PROGRAM=$(command -v runc) podman --hooks-dir "$PWD/hooks.d" run --rm --volume "$PWD/code:/code" box sh /code/job.sh; }
	echo 'echo fine' >code/job.sh
	run -0 with_hook
	output_is fine
	echo 'cat /absent/.ssh/id_rsa' >code/job.sh
	run ! with_hook
	output_has "/code/job.sh:1: maisbx.credentials.read-key"
}
