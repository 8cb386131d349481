#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Withheld variables, masked output, and the command allow-list.

load ../lib/helpers

SECRET=correct-horse-battery

@test "a sandbox level withholds secret-looking variables and says which, and oci does not" {
	edit_config '.process.env += ["API_KEY=a", "PGPASSWORD=b", "DB=postgres://me:pw@db/x", "X=" + $token,
		"MAX_TOKENS=5", "KEYBOARD=us", "TOKEN_FILE=/t"]' --arg token "$TOKEN"
	run -0 --separate-stderr inside --trust=trusted env
	stderr_has "a random stand-in for API_KEY, PGPASSWORD, DB, X."
	expect "$(grep -vE '^(PATH|TERM|HOME)=' <<<"$output" | sed -E 's/=[0-9a-f]{32}$/=random/' | xargs)" \
		"API_KEY=random PGPASSWORD=random DB=random X=random MAX_TOKENS=5 KEYBOARD=us TOKEN_FILE=/t MAISBX_DROPPED_ENV=API_KEY,PGPASSWORD,DB,X"
	expect "$(records 'select(.event == "decision") | .dropped_env')" '["API_KEY","PGPASSWORD","DB","X"]'
	run -0 inside env
	output_has API_KEY=a
	output_has "$TOKEN"
}

@test "the policy or --env passes a secret on, and its value is masked in the output and the log" {
	use_policy <<<'levels: {trusted: {keep_env: [HF_*]}}'
	edit_config '.process.env += ["HF_TOKEN=" + $secret]' --arg secret "$SECRET"
	start_idle --trust trusted
	run -0 maisbx exec --env OTHER_KEY=another-one "$ID" sh -c 'echo ${#HF_TOKEN} $HF_TOKEN; echo $OTHER_KEY $0 >&2' "$SECRET"
	expect "$(sort <<<"$output" | xargs)" "21 [REDACTED] [REDACTED] [REDACTED]"
	MY_TOKEN=$SECRET run -0 maisbx sandbox --json --env MY_TOKEN --env PLAIN=visible -- printenv MY_TOKEN PLAIN
	json_is .stdout '"[REDACTED]\nvisible\n"'
	run -1 grep -r "$SECRET" "$AUDIT"
}

@test "a secret is masked across writes, and what comes before it is not delayed" {
	mkfifo "$WORK/in" "$WORK/out"
	maisbx sandbox --env "MY_TOKEN=$SECRET" -- cat <"$WORK/in" >"$WORK/out" 3>&- &
	exec 7>"$WORK/in" 8<"$WORK/out"
	printf 'asks %s' "${SECRET:0:9}" >&7
	read -r -t 60 -N 5 -u 8 early
	printf '%s and %s' "${SECRET:9}" "${TOKEN:0:12}" >&7
	read -r -t 60 -N 19 -u 8 middle
	printf '%s, %s' "${TOKEN:12}" "${SECRET:0:4}" >&7
	exec 7>&-
	expect "$early|$middle|$(cat <&8)" "asks |[REDACTED] and ghp_|[REDACTED], corr"
	wait $!
}

@test "other bytes pass unchanged" {
	head -c 8M /dev/urandom >"$WORK/bytes"
	maisbx sandbox --env "MY_TOKEN=$SECRET" -- cat <"$WORK/bytes" >"$WORK/copy"
	cmp "$WORK/bytes" "$WORK/copy"
}

@test "a detached container's output is masked too, in order, unless the level says not to" {
	use_policy <<<'levels: {plain: {extends: trusted, redact: false}}'
	echo "$TOKEN" >"$ROOTFS/token"
	set_command sh -c 'echo 1; cat /token >&2; echo 3'
	for level in "trusted ghp_[REDACTED]" "plain $TOKEN"; do
		create --trust "${level% *}"
		maisbx start "$ID"
		eventually grep -qx 3 "$WORK/output"
		expect "$(xargs <"$WORK/output")" "1 ${level#* } 3"
		maisbx delete --force "$ID"
	done
}

# bats test_tags=guest
@test "the command allow-list holds for every descendant, and for a copy of a program" {
	script='ls -d /; env id; cp /usr/bin/ls /tmp/ls; /tmp/ls; mkdir a; touch f; mv f a; ls a'
	use_policy <<<'levels: {any: {extends: trusted, verdicts: {high: run}}}'
	run -0 maisbx sandbox --trust any --lang shell -c "$script"
	output_has uid=1000
	output_lacks denied
	run -0 --separate-stderr maisbx sandbox --trust any --lang shell --allow-command={ls,env,cp,mkdir,touch,mv} -c "$script"
	output_is $'/\nf'
	expect "$(grep -c 'Permission denied' <<<"$stderr")" 2
}

@test "a command that is not on the list is refused before it starts, as an exec too" {
	run -123 maisbx sandbox --json --allow-command ls -- id
	json_is '[.status, .denied]' '["blocked",["command:id"]]'
	use_policy <<<'levels: {trusted: {allow_commands: [sleep, probe]}}'
	run -123 maisbx sandbox --trust trusted -c 'print(1)'
	add_mount '{destination: "/scratch", type: "tmpfs", source: "tmpfs", options: ["mode=1777"]}'
	start_idle --trust trusted
	maisbx exec "$ID" probe forks 1
	run -255 maisbx exec "$ID" id
	output_has "not on its allow-list"
	# A name does not vouch for a file in a directory that the code can write.
	cp "$PROBE" "/proc/$(state_of pid)/root/scratch/probe"
	run -255 maisbx exec --env PATH=/scratch "$ID" probe forks 1
	output_has "permission denied"
}

@test "a deny rule refuses the entry command and an exec, however they are wrapped" {
	use_policy <<<'levels: {trusted: {deny_arguments: ["git config alias.*"]}}'
	printf '#!/bin/sh\necho ran\n' >"$ROOTFS/bin/git"
	chmod +x "$ROOTFS/bin/git"
	run -1 inside --trust=trusted git config alias.x '!id'
	output_has 'refuses commands like `git config alias.*`'
	start_idle --trust trusted
	run -255 maisbx exec "$ID" /bin/git -C /tmp config --global Alias.x '!id'
	run -255 maisbx exec "$ID" sh -c 'true;git config "alias.x" y'
	run -0 maisbx exec "$ID" git config user.name alias
	output_is ran
	expect "$(records 'select(.decision == "refused") | .action' | xargs)" "create exec exec"
}

@test "an allow-list at oci is an error, not ignored" {
	run -1 inside --allow-command=true true
	output_has "needs a sandbox level"
}
