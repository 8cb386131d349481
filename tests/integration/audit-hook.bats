#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers
load ../audit/helpers

# The stages are those of the hooks.d file.
add_hook() {
	edit_config 'reduce $file[0].stages[] as $stage (.; .hooks[$stage] = [$file[0].hook | .path = $path | .args += $flags])' \
		--slurpfile file "$BUILD/hooks/audit/maisbx-audit.json" --arg path "$BUILD/hooks/audit/maisbx-audit-hook" \
		--argjson flags "$(as_json_array --audit-dir "$AUDIT" "$@")"
}

under_runc() {
	set_command "$@"
	runc --root "$WORK/runc" run "$ID" </dev/null
}

@test "under plain runc the hook adds to the same chain, before the code starts and after it ends" {
	inside true
	add_hook
	bind "$AUDIT" /audit rbind,ro
	edit_config '.process.env += ["TOKEN=hunter2"]'
	run -0 under_runc sh -c 'grep -c "event.:.decision" /audit/*.jsonl' hunter2
	output_is 2
	expect "$(events)" "decision outcome decision outcome delete"
	run -0 records -s '.[2:]'
	json_is '.[0] | [.container, .command[3], .caller.name, .config_sha256]' \
		"[\"$ID\",\"[REDACTED]\",\"runc\",\"$(sha256sum <config.json | cut -c -64)\"]"
	json_is '[.[1].run == .[0].run, .[1].decided.hash == .[1].prev, .[1].status]' '[true,true,"unknown"]'
	expect "$(find "$AUDIT" -name 'hook-*')" ""
	maisbx audit verify
}

@test "the hook lets runc go on when it cannot record, unless the policy refuses" {
	inside true
	echo damage >>"$AUDIT/000000000001.jsonl"
	add_hook
	run -0 under_runc echo it ran
	output_is "it ran"
	audit_policy 'on_failure: {oci: refuse}'
	add_hook --policy "$WORK/policy.yaml"
	run -1 under_runc echo it ran
	output_has "the policy runs nothing unrecorded"
	output_lacks "it ran"
}

@test "the hook refuses what is not a container's state" {
	run -1 "$BUILD/hooks/audit/maisbx-audit-hook" --audit-dir "$AUDIT" <<<'{"id": "a"}'
	output_has "the container's state"
	[[ ! -e $AUDIT ]]
}
