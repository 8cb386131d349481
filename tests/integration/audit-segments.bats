#!/usr/bin/env bats
# Rotation, pruning and checkpoints, and logs of the first release.
# shellcheck disable=SC2016

load ../lib/helpers
load ../audit/helpers

SAMPLE=$TOP/tests/audit/samples/format-1

seed() { jq -r .ed25519_seed "$AUDIT/private-key.json"; }

@test "a segment is closed at its size, and compressed without anyone waiting" {
	audit_policy 'segment_size: 1500'
	for _ in 1 2 3; do inside true; done
	eventually segments_are "1.jsonl.gz 4.jsonl.gz 7.jsonl"
	expect "$(events)" "decision outcome rotation decision outcome rotation decision outcome"
	expect "$(records -s 'map(.key) | unique | length')" 3
	maisbx audit verify
}

@test "a segment is closed at its age, by a writer or by audit prune" {
	inside true
	run -0 maisbx audit prune
	output_is "nothing is old enough to prune"
	sed -i 's/"since":"20../"since":"2001/' "$AUDIT/private-key.json"
	inside true
	sed -i 's/"since":"20../"since":"2001/' "$AUDIT/private-key.json"
	maisbx audit prune
	expect "$(events)" "decision outcome rotation decision outcome rotation"
	maisbx audit verify
}

@test "rotation erases the old key, on disk and in a supervisor, which then signs with the new one" {
	start_idle
	old=$(seed)
	ln "$AUDIT/private-key.json" "$WORK/old-blocks"
	maisbx audit rotate
	run -1 grep -r "$old" "$AUDIT" "$WORK/old-blocks"
	in_memory() {
		python3 -c 'import sys
pid, text = sys.argv[1:]
with open(f"/proc/{pid}/mem", "rb") as memory:
    for line in open(f"/proc/{pid}/maps"):
        start, end = (int(part, 16) for part in line.split()[0].split("-"))
        if " rw-p " in line and end - start < 1 << 28 and memory.seek(start):
            data = memory.read(end - start)
            if text.encode() in data or bytes.fromhex(text) in data:
                sys.exit(0)
sys.exit(3)' "$(pgrep -f -x "${RUNTIME[*]} create $ID")" "$1"
	}
	run -0 in_memory "$(records -r 'select(.seq == 2) | .prev')"
	run -3 in_memory "$old"
	maisbx delete --force "$ID"
	expect "$(events)" "decision start rotation outcome delete"
	maisbx audit verify
}

@test "verify names a segment that was removed: the first, one in the middle, or the last" {
	make_segments
	for case in "1.jsonl.gz:record 1 (" "4.jsonl.gz:record 4 (" "7.jsonl:record 6 closed a segment"; do
		mv "$AUDIT/00000000000${case%%:*}" "$WORK/removed"
		verify_fails "${case#*:}"
		output_has "was removed"
		run -1 manual_verifier
		mv "$WORK/removed" "$AUDIT/00000000000${case%%:*}"
	done
	maisbx audit verify
}

@test "a writer starts no second chain when the open segment is gone, or an old key is restored" {
	inside true
	cp "$AUDIT/private-key.json" "$WORK/old-key"
	maisbx audit rotate
	rm "$AUDIT/000000000004.jsonl"
	run -1 inside --trust=trusted true
	output_has "restore it, or move the log away"
	cp "$WORK/old-key" "$AUDIT/private-key.json"
	run -1 inside --trust=trusted true
	output_has "restore it, or move the log away"
	expect "$(segments)" 1.jsonl.gz
}

@test "pruning is recorded, and the rest verifies with the first key, also by the manual's verifier" {
	make_segments
	maisbx audit key >"$WORK/key.pem"
	maisbx sandbox --json -- true >"$WORK/result.json"
	run -0 manual_verifier
	run -0 maisbx audit prune --older-than 1ms
	output_is "pruned records 1 to 6"
	run -0 maisbx audit verify --key "$WORK/key.pem" --receipt "$WORK/result.json"
	output_has "intact: 5 record(s)"
	output_has "records 1 to 6 were pruned"
	maisbx audit rotate
	maisbx audit prune --older-than 1ms
	inside true
	expect "$(segments) $(events)" "13.jsonl prune decision outcome"
	maisbx audit verify --key "$WORK/key.pem"
	verify_fails "were pruned: give a later one" --receipt "$WORK/result.json"
	output_lacks "not intact"
	run -0 manual_verifier
	output_is "verified up to record 15"
	sed -i 's/"ok"/"no"/' "$AUDIT"/*.jsonl
	run -1 manual_verifier
}

@test "a removed segment cannot be passed off as pruned" {
	inside true
	maisbx audit rotate
	maisbx audit prune --older-than 1ms
	make_segments
	cd "$AUDIT"
	cp pruned "$WORK/pruned"
	zcat 000000000004.jsonl.gz | tail -n 1 >"$WORK/closing"
	rm 000000000004.jsonl.gz
	{ head -n 1 "$WORK/pruned" && cat "$WORK/closing" && tail -n 1 "$WORK/pruned"; } >pruned
	verify_fails "no record of a pruning through record 7"
	through=$(jq -nc --arg hash "$(tr -d '\n' <"$WORK/closing" | sha256sum | cut -c -64)" '{seq: 7, $hash}')
	forged=$(tail -n 1 "$WORK/pruned" | jq -c ".seq = 8 | .through = $through | .subtrees += .subtrees[:1]")
	{ head -n 1 "$WORK/pruned" && cat "$WORK/closing" && echo "$forged"; } >pruned
	verify_fails "it is not the prune record"
	run -1 manual_verifier
	# Nor by a prune record that lies beyond where these two would stop reading.
	sed -i '$s/"seq":8,/"seq":1000000,/' pruned
	run -1 maisbx audit checkpoint
	output_has "is for record 1000000"
	run -1 maisbx audit prune --older-than 1ms
	output_has "is for record 1000000"
	rm pruned
	verify_fails "a segment, or the end of one, was removed"
}

@test "retention is 30 days, applies by itself, and is lengthened by any writer but shortened only on command" {
	days() { records 'select(.event == "prune") | .retention_ms / 86400000'; }
	# Written with the clock set to 2020.
	use_sample old-segment
	echo 'audit: {retention: forever, segment_age: 365d}' >"$WORK/long.yaml"
	echo 'audit: {retention: 1ms, segment_size: 1}' >"$WORK/short.yaml"
	inside --policy="$WORK/long.yaml" true
	inside --policy="$WORK/short.yaml" true
	maisbx audit rotate
	expect "$(days)" ""
	eventually no_process_matches "maisbx.* --root $STATE"
	run -0 maisbx audit prune --policy "$WORK/short.yaml"
	output_has "pruned records 1 to"
	use_sample old-segment
	inside true
	eventually test ! -e "$AUDIT/000000000001.jsonl.gz"
	expect "$(days)" 30
	eventually segments_are "4.jsonl.gz 7.jsonl"
	maisbx audit verify
}

@test "a segment that was tampered with is not pruned" {
	make_segments
	gunzip "$AUDIT/000000000004.jsonl.gz"
	sed -i 2s/ok/no/ "$AUDIT/000000000004.jsonl"
	run -1 maisbx audit prune --older-than 1ms
	output_has "nothing was pruned, as the log is not intact: record 5 "
	expect "$(segments)" "1.jsonl.gz 4.jsonl.gz 7.jsonl"
}

@test "a checkpoint exposes truncation, rollback and another log, and cannot be made up" {
	make_segments
	cp -a "$AUDIT" "$WORK/earlier"
	inside true
	maisbx audit checkpoint >"$WORK/checkpoint"
	maisbx audit rotate
	maisbx audit verify --checkpoint "$WORK/checkpoint"
	maisbx audit prune --older-than 1ms
	maisbx audit checkpoint | maisbx audit verify --checkpoint -
	maisbx audit checkpoint | sed '$s/.\{8\}=$/AAAAAAAA=/' >"$WORK/unsigned"
	verify_fails "the checkpoint is not signed" --checkpoint "$WORK/unsigned"
	verify_fails "not a checkpoint" --checkpoint "$AUDIT/public-key.pem"
	rm -r "$AUDIT" && mv "$WORK/earlier" "$AUDIT"
	maisbx audit verify
	verify_fails "it was cut short" --checkpoint "$WORK/checkpoint"
	inside true
	verify_fails "the log was rewritten" --checkpoint "$WORK/checkpoint"
	verify_fails "the log was rewritten" --receipt "$WORK/checkpoint"
	rm -r "$AUDIT"
	run -1 maisbx audit checkpoint
	[[ ! -e $AUDIT ]]
	inside true
	verify_fails "of a log with another key" --checkpoint "$WORK/checkpoint"
}

@test "a checkpoint, a receipt and a key verify as editors and mail save them, and UTF-16 is named" {
	maisbx sandbox --json -- true | jq . >"$WORK/receipt"
	maisbx audit checkpoint >"$WORK/checkpoint"
	maisbx audit key >"$WORK/key"
	for use in key:key receipt:receipt checkpoint:checkpoint receipt:checkpoint; do
		for change in 's/$/\r/' '1s/^/\xef\xbb\xbf/' '1s/^/\n/; $s/$/\n\n/' 's/.*/    & /'; do
			sed "$change" "$WORK/${use#*:}" >"$WORK/saved"
			maisbx audit verify "--${use%:*}" "$WORK/saved"
		done
		iconv -f UTF-8 -t UTF-16 "$WORK/${use#*:}" >"$WORK/saved"
		verify_fails "the text is UTF-16: save it as UTF-8" "--${use%:*}" "$WORK/saved"
	done
	sed '3s/^..../AAAA/; s/$/\r/' "$WORK/checkpoint" >"$WORK/saved"
	verify_fails "are not those in the checkpoint" --checkpoint "$WORK/saved"
}

@test "Go's note and tlog packages accept checkpoints, across rotation and pruning" {
	inside true
	maisbx audit log --json >"$WORK/bodies"
	for count in 0 1 4 7 100; do
		"$BUILD/tests/audit/fill" "$AUDIT" "$count" <"$WORK/bodies"
		maisbx audit log --json | cat - "$WORK/all" 2>/dev/null | sort -u -t: -k3,3n >"$WORK/merged"
		mv "$WORK/merged" "$WORK/all"
		maisbx audit checkpoint >"$WORK/checkpoint"
		key=$(maisbx audit key --note)
		check_outside "$key" "$WORK/checkpoint" <"$WORK/all"
		maisbx audit rotate
		maisbx audit log --json >>"$WORK/all"
		if ((count > 0)); then maisbx audit prune --older-than 1ms; fi
	done
	run -1 check_outside "$key" "$WORK/checkpoint" < <(sort -u -t: -k3,3n "$WORK/all" | sed '1s/true/trve/;$d')
	output_has "the records give"
	run -1 check_outside "$(maisbx audit key --note)" "$WORK/checkpoint" </dev/null
	output_has "no verifiable signatures"
}

@test "a log of the first release verifies, is appended to and rotates, and its receipts and key still check" {
	use_sample format-1/log
	still_checks() {
		expect "$(maisbx audit key)" "$(<"$SAMPLE/key.pem")"
		maisbx audit verify --key "$SAMPLE/key.pem" --receipt "$SAMPLE/result.json"
		maisbx audit verify --key "$SAMPLE/key.pem" --receipt "$SAMPLE/receipt.json"
		maisbx audit log --json | head -n 8 | cmp - "$SAMPLE/log/000000000001.jsonl"
	}
	still_checks
	inside true
	still_checks
	# What the first release needs, to record the end of a container that it started.
	expect "$(segments) $(records .version | sort -u) $(jq .version "$AUDIT/private-key.json")" "1.jsonl 1 1"
	maisbx audit rotate
	inside true
	maisbx audit rotate
	still_checks
	expect "$(segments)" "1.jsonl 12.jsonl.gz 15.jsonl"
	manual_verifier
	expect "$(grep -o '"retention_ms":[0-9]*' "$AUDIT/private-key.json")" '"retention_ms":18446744073709551615'
	cp -a "$AUDIT" "$WORK/whole"
	for _ in 1 2; do
		maisbx audit prune --older-than 1ms
		maisbx audit rotate
	done
	[[ -d $AUDIT/000000000001.jsonl ]]
	maisbx audit verify --key "$SAMPLE/key.pem"
	manual_verifier
	rm -r "$AUDIT" && mv "$WORK/whole" "$AUDIT"
	sed -i '3s/python3/python2/' "$AUDIT/000000000001.jsonl"
	verify_fails "record 3 (000000000001.jsonl, line 3): its signature does not match"
}
