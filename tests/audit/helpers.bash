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
