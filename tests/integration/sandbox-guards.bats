#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# What the code cannot change on the host, through --out or through a writable share.

load ../lib/helpers
load ../hosts/user

# Writes "changed" to each path. A command, as the scan is not what is being tested.
WRITE=(-- sh -c 'for path; do mkdir -p "$(dirname "$path")"; echo changed >"$path"; done 2>/dev/null; true' -)
shell() { maisbx sandbox --trust trusted "$@"; }
files_in() { (cd "$1" && find . -mindepth 1 | cut -c 3- | sort | xargs); }

@test "--out returns no mount point, wherever the code moves it, and does return what is made beside one" {
	mkdir -p "$WORK/project/data" && cd "$WORK/project"
	echo 3,4 | tee in.csv >data/in.csv
	run -0 shell --json --ro in.csv:/work/in.csv --ro in.csv:/work/data/in.csv --ro data:/work/only/for/this \
		--ro in.csv:/work/old/in.csv --out . -- sh -c 'cp in.csv data/copy; : >empty; mv old new'
	json_is '[.artifacts[].path, .message]' '["data/copy","empty",null]'
	expect "$(files_in .)" "data data/copy data/in.csv empty in.csv"
	expect "$(cat in.csv data/* | xargs)" "3,4 3,4 3,4"
}

# bats test_tags=guest
@test "an ordinary user's --out returns no mount point, and works in the home directory" {
	make_user
	echo 3,4 | as_user tee in.csv
	run -0 as_user_with_cgroup "$USER_MAISBX" sandbox --json --ro in.csv:/work/in.csv --out . -- cp in.csv copy.csv
	json_is '[.artifacts[].path]' '["copy.csv"]'
	expect "$(cat "$USER_HOME"/{in,copy}.csv | xargs)" "3,4 3,4"
}

@test "--out replaces a file whole or not at all, under a full disk or a kill, and keeps it private" {
	mount --mkdir -t tmpfs -o size=64k tmpfs "$WORK/out"
	(umask 077 && echo old >"$WORK/out/file")
	run -125 shell --out "$WORK/out" -- dd if=/dev/zero of=file bs=1M count=1
	output_has "--out: write file: no space left on device"
	run -137 strace -o /dev/null -P "$WORK/out" -e inject=linkat:signal=KILL "${RUNTIME[@]}" sandbox --out "$WORK/out" -- touch file
	expect "$(files_in "$WORK/out") $(<"$WORK/out/file")" "file old"
	shell --out "$WORK/out" "${WRITE[@]}" file
	expect "$(files_in "$WORK/out") $(<"$WORK/out/file") $(stat -c %a "$WORK/out/file")" "file changed 600"
}

@test "two runs that return the same file leave one of the two, whole" {
	for letter in a b; do
		shell --out "$WORK/out" -- sh -c "for n in \$(seq 40); do yes $letter | head -c 200k >\$n; done" 3>&- &
		runs+=($!)
	done
	wait "${runs[0]}"
	wait "${runs[1]}"
	expect "$(for file in "$WORK"/out/*; do uniq -c "$file"; done | grep -c '^ *102400 [ab]$')" 40
}

# Everything that a policy can name, in $WORK/top.
name_files() {
	mkdir -p "$WORK"/top/{rules,bin,config} && cd "$WORK/top" || return
	echo old | tee rules/ours.yaml bin/token token.py ca.pem >bin/linter
	chmod +x bin/*
	cat >policy.yaml <<-YAML
		scan:
		  scanners: [semgrep]
		  directory: $PWD/tools/scanners
		  rules: [$PWD/rules]
		  sarif: [{name: linter, command: [linter], languages: [javascript]}]
		credentials:
		  - {name: api, upstream: "https://api.test", command: [$PWD/bin/token, $PWD/token.py], ca_file: $PWD/ca.pem, levels: [unknown]}
	YAML
	export PATH=$PWD/bin:$PATH XDG_CONFIG_HOME=$PWD/config
	AUDIT=$PWD/audit RUNTIME=("$MAISBX" --root "$STATE" --audit-dir "$PWD/audit" --policy policy.yaml)
	GUARDED=(policy.yaml audit/000000000001.jsonl config/maisbx/policy.yaml rules/{ours,new}.yaml bin/{token,linter}
		token.py ca.pem tools/scanners/bin/bandit)
}

@test "--out leaves out the log, each policy and the files that the policy names, and says so" {
	name_files
	run -0 shell --json --out . "${WRITE[@]}" "${GUARDED[@]}" bin/ordinary
	json_is '[.artifacts[].path]' '["bin/ordinary"]'
	output_has "left out audit/000000000001.jsonl: it would change maisbx's own audit log, and 9 more"
	expect "$(grep -rlx changed .)" ./bin/ordinary
	maisbx audit verify
	run -0 shell --json --out "$WORK" "${WRITE[@]}" state/file
	output_has "it would change maisbx's own state"
}

@test "a writable share keeps the same files unchanged, and the directories above them in place" {
	name_files
	run -0 shell --rw .:/work "${WRITE[@]}" "${GUARDED[@]}" bin/ordinary config/ordinary
	expect "$(grep -rlx changed . | sort | xargs)" "./bin/ordinary ./config/ordinary"
	run -0 shell --rw .:/work -- sh -c 'mv bin a; mv config b; mv config/maisbx c; mv token.py d; cat rules/ours.yaml'
	expect "$(grep -c busy <<<"$output") ${lines[-1]}" "4 old"
	maisbx audit verify
	run -123 shell --rw rules -- true
	output_has "a writable bind of $PWD/rules, which is the scan's rules: share it read-only"
	shell --ro rules -- true
}

@test "a policy is guarded through its symlinks, also one that leads nowhere yet" {
	mkdir -p "$WORK"/{config/maisbx,links,dotfiles}
	export XDG_CONFIG_HOME=$WORK/config
	ln -s ../../links/current/policy.yaml "$WORK/config/maisbx/policy.yaml"
	ln -s ../dotfiles "$WORK/links/current"
	run -0 shell --json --out "$WORK" "${WRITE[@]}" config/maisbx/policy.yaml links/current dotfiles/{policy.yaml,other}
	json_is '[.artifacts[].path]' '["dotfiles/other"]'
	run -123 shell --rw "$WORK/links" -- true
	output_has "holds $WORK/links/current, a link to maisbx's own policy"
	run -123 shell --rw "$WORK/dotfiles" -- true
	output_has "would hold maisbx's own policy"
}

@test "--out does not replace a credential's secret" {
	echo old >"$WORK/secret"
	use_policy <<<"credentials: [{name: api, upstream: 'https://api.test', file: $WORK/secret, levels: [unknown]}]"
	run -0 shell --out "$WORK" "${WRITE[@]}" secret
	output_has "left out secret: it would change the secret of the credential api"
	expect "$(<"$WORK/secret")" old
}

@test "--out refuses the directories that a share may not have, before it makes or runs anything" {
	ln -s /etc "$WORK/innocent"
	for directory in /etc /etc/maisbx "$WORK/innocent" "$WORK/.ssh" "$AUDIT" "$STATE/below"; do
		run -125 shell --out "$directory" -- echo it ran
		output_has "--out $directory: choose another directory"
		output_lacks "it ran"
	done
	[[ ! -e /etc/maisbx && ! -e $WORK/.ssh ]]
	run -0 shell --json --out "$WORK/out" "${WRITE[@]}" docker.sock plain
	json_is '[.artifacts[].path]' '["plain"]'
}
