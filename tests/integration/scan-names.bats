#!/usr/bin/env bats
# Names that someone else chose, in what maisbx prints.

load ../lib/helpers

# The text of JSON's escapes, in any locale.
unescape() { jq -rn "\"$1\""; }

@test "what is invisible or moves text is escaped in a name, in scan's output and in errors" {
	use_policy <<<'scan: {scanners: [bandit]}'
	mkdir "$WORK/tree" && cd "$WORK/tree"
	shown='a\u202eb\u2066c\u200fd\u061ce\u200bf\u200dg\u2060h\ufeffi\u00adj\u009bk\u2028l\u3164m\udb40\udc41'
	name=$(unescape "$shown")
	echo "$HIGH_CODE" >"$name.py"
	touch "$name.pl"
	run -0 maisbx scan .
	output_has "$shown.py:1: B307"
	output_has "not scanned: $shown.pl"
	for format in --json --sarif; do
		run -0 maisbx scan $format .
		expect "$(LC_ALL=C tr -d '\n -~' <<<"$output")" ""
	done
	expect "$(maisbx scan --json . | jq -r '.files[].file')" "$name.py"
	run -1 maisbx scan "$name.absent"
	output_has "scan $shown.absent: no such file"
	run -127 maisbx sandbox -- "$name"
	output_has "$shown"
}

@test "honest names keep their joiners, and come back as artifacts" {
	# A family, a heart on fire, a keycap, Scotland's flag, Persian, Hindi, Hebrew, and a variant of a kanji.
	names=('\ud83d\udc68\u200d\ud83d\udc69\u200d\ud83d\udc67' '\u2764\ufe0f\u200d\ud83d\udd25' '1\ufe0f\u20e3'
		'\ud83c\udff4\udb40\udc67\udb40\udc62\udb40\udc73\udb40\udc63\udb40\udc74\udb40\udc7f'
		'\u0645\u06cc\u200c\u0631\u0648\u0645' '\u0915\u094d\u200d\u0937' '\u05d3\u05d5\u05d7' '\u845b\udb40\udd00')
	for name in "${names[@]}"; do
		name=$(unescape "$name")
		run -1 maisbx scan "$name"
		output_has "scan $name: no such file"
		run -0 maisbx sandbox --out "$WORK/out" -- touch "$name"
		[[ -e $WORK/out/$name ]]
	done
	run -1 maisbx scan "$(unescape '\u00e9\u200d\u200d\u200d\u200d')"
	output_has '\u200d\u200d: no such file'
}
