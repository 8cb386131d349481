#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034

load ../lib/helpers

level_of_run() { maisbx "$@" run "$ID" >/dev/null && records -r 'select(.event == "decision") | .trust' | tail -n 1; }

@test "the policy's default level applies to every command that makes a container, and a flag or a name comes first" {
	set_command true
	use_policy <<<'default_level: untrusted'
	expect "$(level_of_run)" untrusted
	expect "$(level_of_run --trust oci)" oci
	run -0 maisbx sandbox --json -- true
	json_is .trust '"untrusted"'
	ln -s "$MAISBX" "$WORK/maisbx-trusted"
	RUNTIME[0]=$WORK/maisbx-trusted
	expect "$(level_of_run)" trusted
}

@test "the user's policy comes before the system's, unless another user could have written it" {
	set_command true
	mkdir -p /etc/maisbx "$WORK/config/maisbx"
	echo 'default_level: trusted' >/etc/maisbx/policy.yaml
	export XDG_CONFIG_HOME=$WORK/config
	system=$(level_of_run)
	echo 'default_level: unknown' >"$WORK/config/maisbx/policy.yaml"
	own=$(level_of_run)
	chown 4321 "$WORK/config/maisbx/policy.yaml"
	foreign=$(level_of_run)
	rm -r /etc/maisbx
	expect "$system $own $foreign" "trusted unknown trusted"
}

@test "each value of a level in the policy takes effect" {
	grant CAP_CHOWN
	edit_config '.root.readonly = false | .process.noNewPrivileges = false'
	add_mount '{destination: "/scratch", type: "tmpfs", source: "tmpfs"}'
	mkdir -m 777 "$ROOTFS/open"
	look='id -u; grep -E "CapEff|NoNewPrivs" /proc/self/status | cut -f2; ulimit -f; touch /open/x 2>/dev/null; echo $?'
	use_policy <<-'YAML'
		levels:
		  builder:
		    extends: small
		    read_only_root: false
		    capabilities: [CAP_CHOWN, CAP_SYS_ADMIN]
		    no_new_privileges: no
		    replace_root: false
		    seccomp: default
		  small: {extends: unknown, memory: 24M, pids: 7, file_size: 1MiB, timeout: 1500ms}
	YAML
	run -0 inside --trust=small sh -c "$look"
	expect "${lines[*]}" "1000 0000000000000000 1 2048 1"
	run -0 inside --trust=builder sh -c "$look"
	expect "${lines[*]}" "0 0000000000000001 0 2048 0"
	run -137 inside --trust=builder probe allocate 40
	output_has "memory limit of 24 MiB"
	run -0 --separate-stderr inside --trust=builder probe forks 20
	output_is 6
	run -124 inside --trust=builder sleep 60
	output_has "timeout of 1500 ms"
}

@test "levels can share values through an anchor" {
	use_policy <<-'YAML'
		x-small: &small {extends: unknown, memory: 24M, pids: 7}
		levels:
		  one: *small
		  two: {pids: 5, <<: *small}
	YAML
	run -0 --separate-stderr inside --trust=one probe forks 20
	output_is 6
	run -0 --separate-stderr inside --trust=two probe forks 20
	output_is 4
	run -137 inside --trust=two probe allocate 40
	output_has "memory limit of 24 MiB"
}

@test "the policy says what each verdict does" {
	use_policy <<<'levels: {unknown: {verdicts: {high: refuse, blocked: demote}}}'
	run -123 maisbx sandbox -c "$HIGH_CODE"
	output_has B307
	run -0 maisbx sandbox --json -c "$BLOCKED_CODE"
	json_is '[.trust, .stdout]' '["untrusted","it ran\n"]'
}

@test "a mistake in the policy is an error with its line and column" {
	while IFS='|' read -r -u 5 text message; do
		use_policy < <(printf '%b\n' "$text")
		run -1 maisbx run "$ID"
		expect "${#lines[@]}" 1
		output_has "policy.yaml: $message"
	done 5<<-'CASES'
		# note\ndefault-level: unknown|line 2, column 1: ["default-level"]: unknown key: choose from version, default_level
		levels:\n  unknown:\n    memroy: 1g|line 3, column 5: levels.unknown.memroy: unknown key
		levels:\n  unknown:\n    memory: lots|line 3, column 5: levels.unknown.memory: give a size
		levels:\n  unknown:\n    memory: 512|line 3, column 5: levels.unknown.memory: give a size
		levels:\n  unknown:\n    allow_commands:|line 3, column 5: levels.unknown.allow_commands: has no value
		levels:\n  unknown:\n    keep_env: A|line 3, column 5: levels.unknown.keep_env: expected a list
		levels:\n  a:\n    pids: 3|line 2, column 3: levels.a: a new level needs `extends
		levels:\n  a: {extends: b}\n  b: {extends: a}|line 3, column 7: levels.b.extends: these levels extend each other
		levels:\n  oci: {pids: 3}|line 2, column 3: levels.oci: oci is exactly runc
		levels:\n  untrusted: {allow: [a.test]}|line 2, column 15: levels.untrusted.allow: code that the scan distrusts
		x-a: &a\n  memory: lots\nlevels:\n  unknown:\n    <<: *a|line 2, column 3: levels.unknown.memory: give a size
		default_level: total|line 1, column 1: default_level: "total" is not a trust level
		default_level: oci\ndefault_level: oci|line 2, column 1: the key "default_level" appears twice
		default_level:|line 1, column 1: default_level: has no value
		version: 2|line 1, column 1: version: is 2, and this maisbx reads 1
		levels:\n\tunknown: {}|line 2, column 1: invalid YAML: found character that cannot start any token (the line has a tab: use spaces)
		levels:\n  unknown: {pids: 3}\xc2\xa0# few|line 2, column 21: invalid YAML: did not find expected key (the line has a no-break space
		# caf\xe9\nversion: 1|line 1, column
	CASES
}

@test "a container keeps the policy that it was created with, and a broken file does not keep anyone from deleting it" {
	use_policy <<<'levels: {quick: {extends: trusted, deny_arguments: [uname]}}'
	start_idle --trust quick
	use_policy <<<'levels: ['
	run -255 maisbx exec "$ID" uname
	output_has "trust level quick refuses"
	maisbx exec "$ID" true
	maisbx delete --force "$ID"
}

@test "an annotation that names a level of the policy takes only what is stricter in it" {
	use_policy <<<'levels: {roomy: {extends: unknown, memory: 8g, pids: 9, replace_root: false, keep_env: ["*"]}}'
	edit_config '.annotations["dev.maisbx.trust"] = "roomy" | .process.env += ["API_KEY=abcdefgh"]'
	start_idle --trust unknown
	run -0 maisbx explain --json "$ID"
	json_is '[.limits.memory_bytes, .limits.pids]' '[1073741824,9]'
	run -0 maisbx exec "$ID" sh -c 'id -u; echo "$MAISBX_DROPPED_ENV"; test "${API_KEY%efgh}" != abcd'
	expect "${lines[*]}" "1000 API_KEY"
}

@test "code cannot edit or replace the policy through a share" {
	mkdir -p "$WORK"/project/{conf,other}/deep
	echo 'version: 1' | tee "$WORK"/project/{conf,other}/deep/policy.yaml
	maisbx sandbox --trust trusted --policy "$WORK/project/conf/deep/policy.yaml" --rw "$WORK/project:/p" --lang shell -c '
		for top in /p/conf /p/other; do
			mv $top/deep $top/old; mv $top $top.old; mkdir -p $top/deep
			echo changed >$top/deep/policy.yaml
		done' || true
	expect "$(cat "$WORK"/project/{conf,other}/deep/policy.yaml)" $'version: 1\nchanged'
}

@test "a program's name can choose a level of the policy, and one that the policy lacks is an error" {
	ln -s "$MAISBX" "$WORK/maisbx-mine"
	RUNTIME[0]=$WORK/maisbx-mine
	use_policy <<<'levels: {open: {extends: unknown, allow: [a.test]}, mine: {extends: open, network: none}}'
	run -0 maisbx explain --json "$BUNDLE"
	json_is '[.trust, .network.mode]' '["mine","none"]'
	use_policy <<<'version: 1'
	run -1 maisbx run "$ID"
	output_has '"mine" is not a trust level'
}

@test "a demotion applies the strictest level's rules, and keeps only what --env named" {
	use_policy <<<'levels: {unknown: {keep_env: [A_KEY], verdicts: {none: demote}}, untrusted: {deny_arguments: [uname]}}'
	edit_config '.process.env += ["A_KEY=1", "B_KEY=2"]'
	run -0 inside --trust=unknown env
	output_lacks A_KEY=1
	output_has MAISBX_DROPPED_ENV=B_KEY,A_KEY
	expect "$(records 'select(.event == "decision") | .dropped_env')" '["B_KEY","A_KEY"]'
	run -1 inside --trust=unknown uname
	output_has "trust level untrusted refuses"
	run -0 maisbx sandbox --json --env C_KEY=3 -- printenv C_KEY
	json_is '[.trust, .stdout]' '["untrusted","3\n"]'
}

@test "a demotion never takes down a network that is not the container's own" {
	use_policy <<<'levels: {trusted: {verdicts: {low: demote}}}'
	edit_config '.linux.namespaces -= [{type: "network"}]'
	ip link add policy0 up type veth peer name policy1
	run -1 inside --trust=trusted sh -c 'echo hello'
	first=$output
	start_idle --trust trusted
	run -255 maisbx exec "$ID" sh -c 'echo hello'
	links=$(ip -o link show up)
	ip link delete policy0
	expect_in "$links" policy0
	expect_in "$first" "network namespace is not its own"
	output_has "network namespace is not its own"
}
