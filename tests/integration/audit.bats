#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

make_log() {
	inside true
	inside true
	SEGMENT=$(echo "$AUDIT"/*.jsonl)
	cp "$SEGMENT" "$WORK/intact"
}

fails_with() {
	run -1 maisbx audit verify "${@:2}"
	output_has "$1"
	cp "$WORK/intact" "$SEGMENT"
}

@test "a run has a decision that binds its code, config and level, and then an outcome" {
	add_python
	echo 'raise SystemExit(4)' >"$ROOTFS/job.py"
	run -4 inside --trust=unknown python3 job.py
	run -0 records -s .
	json_is '.[0] | [.event, .container, .decision, .command, .trust, .verdict, .caller.uid]' \
		"[\"decision\",\"$ID\",\"allowed\",[\"python3\",\"job.py\"],\"unknown\",\"low\",0]"
	json_is '.[0] | [.code[0].sha256, .config_sha256, (.policy_sha256 | length)]' \
		"[\"$(sha256sum <"$ROOTFS/job.py" | cut -c -64)\",\"$(sha256sum <config.json | cut -c -64)\",64]"
	json_is '[.[1].event, .[1].status, .[1].exit_code, .[0].run == .[1].run, length]' '["outcome","failed",4,true,2]'
}

@test "the decision is in the log before the code starts" {
	bind "$AUDIT" /audit rbind,ro
	mkdir -m 700 "$AUDIT"
	run -0 inside sh -c 'grep -c decision /audit/*.jsonl'
	output_is 1
}

@test "a detached container and each exec get one outcome, whoever ends them" {
	start_idle
	run -3 maisbx exec "$ID" sh -c 'exit 3'
	maisbx exec --detach "$ID" sleep 600 >"$WORK/output" 2>&1
	run -255 maisbx exec "$ID" nowhere
	maisbx delete --force "$ID"
	run -0 records -s 'map(select(.run)) | group_by(.run) | sort_by(.[0].seq)'
	json_is 'map(map(.event)) | unique' '[["decision","outcome"]]'
	json_is 'map(.[0].action)' '["create","exec","exec","exec"]'
	json_is '[.[1][1].exit_code, .[3][1].status]' '[3,"error"]'
}

@test "delete records the outcome that a killed supervisor could not" {
	start_idle
	kill -KILL "$(pgrep -f -x "${RUNTIME[*]} create $ID")"
	maisbx delete --force "$ID"
	expect "$(records -r 'select(.run) | .status' | xargs)" "null unknown"
}

@test "verify passes, and names the record in which one byte changed" {
	make_log
	run -0 maisbx audit verify
	output_has "intact: 4 record(s)"
	sed -i '3s/"true"/"trve"/' "$SEGMENT"
	fails_with "record 3 "
	maisbx audit verify
}

@test "verify catches a record that was removed, repeated or moved" {
	make_log
	for edit in 1d 2d 2p '2{h;d};3G'; do
		sed -i "$edit" "$SEGMENT"
		fails_with "records were removed, added or moved"
	done
}

@test "a receipt exposes a log that was cut short, and a kept key one that was replaced" {
	make_log
	maisbx sandbox --json -- true >"$WORK/result.json"
	maisbx audit key >"$WORK/key.pem"
	maisbx audit verify --receipt "$WORK/result.json" --key "$WORK/key.pem"
	cp "$WORK/intact" "$SEGMENT"
	maisbx audit verify
	fails_with "it was cut short" --receipt "$WORK/result.json"
	inside true
	fails_with "the log was rewritten" --receipt "$WORK/result.json"
	rm -r "$AUDIT"
	make_log
	fails_with "it names another key" --key "$WORK/key.pem"
}

@test "the verifier in the manual agrees, with only OpenSSL and the public key" {
	make_log
	sed -n '/^```bash/,/^```$/{/^```/d;p}' "$TOP/docs/audit.md" >"$WORK/verifier"
	cd "$AUDIT"
	run -0 bash "$WORK/verifier"
	output_is "4 records verified"
	sed -i '4s/"ok"/"no"/' "$SEGMENT"
	run -1 bash "$WORK/verifier"
}

@test "parallel runs make one chain" {
	set_command true
	for n in {1..24}; do
		maisbx run "$ID-$n" </dev/null &
		runs+=($!)
	done
	for pid in "${runs[@]}"; do wait "$pid"; done
	run -0 maisbx audit verify
	output_has "intact: 48 record(s)"
}

@test "a torn last line is set aside, and the recovery is recorded" {
	make_log
	printf '{"version":1,"se' >>"$SEGMENT"
	run -1 maisbx audit verify
	inside true
	maisbx audit verify
	expect "$(<"$AUDIT/$(records -r 'select(.event == "recovery") | .saved_as')")" '{"version":1,"se'
}

@test "with a full disk a sandbox level runs nothing, oci warns and runs, and the log stays intact" {
	mkdir -m 700 "$AUDIT"
	mount -t tmpfs -o size=64k,mode=700 tmpfs "$AUDIT"
	inside true
	head -c 100000 /dev/zero >"$AUDIT/filler" || true
	long=$(printf 'x%.0s' {1..5000})
	run -1 inside --trust=trusted echo ran "$long"
	output_has "runs nothing unrecorded"
	output_has "no space left on device"
	run -0 inside --log="$WORK/log" echo ran "$long"
	output_has ran
	grep -q "running unrecorded" "$WORK/log"
	maisbx audit verify
}

@test "audit log shows a line a record, and text from a command stays text" {
	inside true $'\e[2J\n{"forged":1}'
	run -0 maisbx audit log
	expect "${#lines[@]}" 2
	output_has "$ID decision create allowed trust=oci"
	output_has "$ID outcome ok exit=0"
	output_lacks $'\e'
}

@test "no variable's value is recorded, and only the owner can read the key" {
	edit_config '.process.env += ["TOKEN=hunter2"]'
	inside true
	run -1 grep -r hunter2 "$AUDIT"
	expect "$(stat -c %a "$AUDIT" "$AUDIT/private-key.json" | xargs)" "700 600"
}
