#!/usr/bin/env bats
# The commands of docs/audit.md and docs/compatibility.md, one after another, as a reader types them.

load ../lib/helpers

# Times, IDs and hashes are new in each run.
steady() { sed -E 's/[0-9-]{10}T[0-9:]{8}Z/TIME/g; s/[0-9a-f]{16,}/HEX/g'; }

follow() {
	local line shown typed=
	shown=$(awk '/^```/ { on = $0 == "```console"; next } on' "$TOP/$1")
	while read -r -u 5 line; do
		typed+=$(echo "$line"; eval "${line#'$ '}" 2>&1 </dev/null || true)$'\n'
	done 5< <(grep '^\$ ' <<<"$shown")
	expect_in "$shown" '$ maisbx'
	expect "$(steady <<<"$typed")" "$(steady <<<"$shown")"
}

@test "the commands of the audit log's page print what it shows" { follow docs/audit.md; }

@test "the commands of the page on compatibility print what it shows" { follow docs/compatibility.md; }

@test "each time that the page lists is taken" {
	inside true
	mapfile -t times < <(sed -n '/^| Time |/,/^$/p' "$TOP/docs/audit.md" | cut -d '|' -f 2 | grep -o "\`[^\`]*\`" | tr -d "\`'")
	((${#times[@]} > 10))
	for time in "${times[@]}"; do maisbx audit log --since "$time"; done
}
