# What the audit log's test files share. Load it after lib/helpers.
# shellcheck shell=bash disable=SC2016

# Sets keys of the policy's audit section for every later command.
audit_policy() { use_policy <<<"audit: {$1}"; }

events() { records -r .event | xargs; }
events_are() { [[ $(events) == "$1" ]]; }
segments() { find "$AUDIT" -name '*.jsonl*' -printf '%f\n' | sort | sed 's/^0*//' | xargs; }
segments_are() { [[ $(segments) == "$1" ]]; }

# Three segments, from records 1, 4 and 7.
make_segments() {
	inside true && maisbx audit rotate && inside true && maisbx audit rotate && inside true
}

verify_fails() {
	run -1 maisbx audit verify "${@:2}"
	output_has "$1"
}

manual_verifier() (
	cd "$AUDIT" && bash <(example docs/audit-format.md bash)
)

check_outside() {
	[[ -x $TOP/build/check-checkpoint ]] || skip "needs tests/audit/build-checker, which tests/run calls"
	"$TOP/build/check-checkpoint" "$@"
}

use_sample() { rm -rf "$AUDIT" && cp -r "$TOP/tests/audit/samples/$1" "$AUDIT" && chmod -R u+w,go= "$AUDIT"; }

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/maisbx/audit-tools
needs_tools() { [[ -e $TOOLS/installed ]] || skip "needs tests/audit/install-tools, which tests/run calls"; }

# Adds that many records, by repeating the latest of those about a run.
fill_log() { maisbx audit log --json | grep '"run":' | tail -n 100 >"$WORK/seeds" && "$BUILD/tests/audit/fill" "$AUDIT" "$1" <"$WORK/seeds"; }
