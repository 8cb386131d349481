#!/usr/bin/env bats
# --parent, by which a client leaves nothing running if it dies.
# shellcheck disable=SC2016

load ../lib/helpers

is_sleeping() { pgrep -fx "sleep $1" >/dev/null; }
has_ended() { ! is_sleeping "$1"; }

@test "with --parent a sandbox ends when its caller is killed, and without it runs on" {
	sh -c '"$@" --parent $$ sandbox -- sleep 1001 & "$@" sandbox -- sleep 1002 & wait' sh "${RUNTIME[@]}" 3>&- &
	eventually is_sleeping 1001
	eventually is_sleeping 1002
	kill -KILL $!
	eventually has_ended 1001
	kill "$(pgrep -fx "sleep 1002")"
	none_is_listed() { [[ -z $(maisbx list --quiet) ]]; }
	eventually none_is_listed
}

@test "--parent with another process than the parent runs nothing" {
	run -125 maisbx --parent 1 sandbox -- echo ran
	output_is "maisbx: --parent: process 1 is not our parent: a wrapper must exec maisbx"
}
