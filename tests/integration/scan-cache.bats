#!/usr/bin/env bats
# The scan's cache is only a shortcut.
# shellcheck disable=SC2016

load ../lib/helpers

# Valid in all three languages. The token is made up, and in two pieces so that this file holds none.
TOKEN_LINE=key=\"ghp_$(printf %s 4fT9xQ2mL7vB1nC8zK5 wR3yH6jD0sA9pE2uG)\"

@test "the same line is found in each language, whichever was scanned first" {
	for name in k.py k.sh k.js; do
		echo "$TOKEN_LINE" >$name
		run -0 maisbx scan --json $name
		json_is '[.verdict, (.findings[] | select(.scanner == "gitleaks") | .file)]' "[\"high\",\"$name\"]"
	done
}

@test "a change to the exit codes that a scanner may give takes effect at once" {
	printf '#!/bin/sh\n%s\n' 'echo "{\"runs\": [{\"results\": []}]}"; exit 3' >"$WORK/scanner"
	chmod 755 "$WORK/scanner"
	echo pass >job.py
	accept() { use_policy <<<"scan: {scanners: [], sarif: [{name: own, command: [$WORK/scanner], exit_codes: [$1]}]}"; }
	accept 3
	run -0 maisbx scan job.py
	accept 0
	run -1 maisbx scan job.py
	output_has "exit status 3"
}

@test "a scan's result is the same with any cache as with none" {
	texts=("$TOKEN_LINE" "eval(x)") extensions=(py sh js) hits=0
	policies=('{scanners: [gitleaks]}' '{scanners: [gitleaks, bandit], grades: {github-pat: high}}' '{}')
	scan_with() { "$SCAN_HOOK" --policy "$WORK/policy.yaml" --cache "$1" "${names[@]}" 2>/dev/null || (($? == 123)); }
	RANDOM=${SEED:-1}
	for round in {1..12}; do
		names=()
		for ((count = RANDOM % 4 / 3; count >= 0; count--)); do
			names+=("$round-$count.${extensions[RANDOM % 3]}")
			echo "${texts[RANDOM % 2]}" >"${names[-1]}"
		done
		echo "scan: ${policies[RANDOM % 3]}" >"$WORK/policy.yaml"
		cached=$(scan_with "$WORK/cache") fresh=$(scan_with "$WORK/cache-$round")
		expect "$(jq -c 'del(.cached)' <<<"$cached")" "$(jq -c 'del(.cached)' <<<"$fresh")"
		if [[ $(jq .cached <<<"$cached") == true ]]; then ((++hits)); fi
	done
	((hits > 0))
}
