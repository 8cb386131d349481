#!/usr/bin/env bats
# What the last release started, and this build must look after.
# shellcheck disable=SC2016

load ../lib/helpers

setup_file() { RELEASE=$("$TOP/tests/upgrade/find-release") && export RELEASE; }

# by_release COMMAND...: every maisbx that the command runs is the release's.
by_release() {
	[[ $RELEASE ]] || skip "needs git's history, from which tests/run builds the release"
	local -a RUNTIME=("$RELEASE" "${RUNTIME[@]:1}")
	"$@"
}

is_running() { maisbx list | grep -q running; }
# The sandbox's own process stays in the background, as $!.
start_sandbox() { "${RUNTIME[@]}" sandbox "$@" </dev/null >"$WORK/output" 2>&1 3>&- & }

@test "a container can be entered, paused and deleted, and its outcome joins the release's log" {
	for level in oci trusted unknown untrusted; do
		rm -rf "$AUDIT"
		by_release start_idle --trust $level
		run -0 maisbx exec "$ID" sh -c 'echo "$(cat /proc/1/comm) is first"'
		output_is "sleep is first"
		maisbx pause "$ID"
		has_status paused
		maisbx resume "$ID"
		maisbx kill "$ID" KILL
		eventually has_status stopped
		maisbx delete "$ID"
		[[ $level == oci ]] ||
			expect "$(records 'select(.event == "outcome") | .status' | xargs)" "ok signal"
		maisbx audit verify
		assert_nothing_left
	done
}

@test "an exec is confined as the container is, and a verdict still demotes both" {
	add_python
	by_release start_idle --trust unknown
	run -1 maisbx exec "$ID" touch /bin/new
	output_has "Read-only file system"
	run -0 --separate-stderr maisbx exec "$ID" python3 -c "$HIGH_CODE"
	output_is 42
	stderr_has "running as untrusted (verdict high)"
	expect "$(maisbx events --stats "$ID" | jq .data.pids.limit)" 100
}

@test "the release's supervisor learns that an exec made its container a session" {
	use_policy <<<'levels: {trusted: {timeout: 3s, lifetime: 5s}}'
	by_release start_idle --trust trusted
	maisbx exec "$ID" true
	eventually has_status stopped
	maisbx delete "$ID"
	expect "$(records 'select(.status == "timeout") | .message')" '"stopped at the lifetime of 5 s"'
}

@test "the tmpfs that the release put on the working directory goes with the container" {
	mkdir "$ROOTFS/app"
	use_overlay_root
	edit_config '.process.cwd = "/app" | .root.readonly = false'
	by_release start_idle --trust unknown
	maisbx exec "$ID" touch made
	[[ -e $ROOTFS/app/made ]]
	maisbx delete --force "$ID"
	run -1 findmnt "$ROOTFS/app"
}

@test "a sandbox can be entered and stopped, and one under gVisor takes no exec" {
	for isolation in namespaces gvisor; do
		by_release start_sandbox --isolation $isolation -- sleep 60
		eventually is_running
		run maisbx exec "$(maisbx list --quiet)" id -u
		if [[ $isolation == gvisor ]]; then output_has "takes no exec"; else output_is 1000; fi
		maisbx kill "$(maisbx list --quiet)" KILL
		wait $! || expect $? 137
		assert_nothing_left
	done
}
