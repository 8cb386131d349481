#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers

add_hook() {
	edit_config '.hooks[$stage] += [{path: "/bin/sh", args: ["sh", "-c", $script]}]' --arg stage "$1" --arg script "$2"
}

@test "the six stages run in order, each with the state and in its own namespaces" {
	mkdir "$WORK/seen"
	bind "$WORK/seen" "$WORK/seen"
	for stage in poststop poststart startContainer createContainer createRuntime prestart; do
		add_hook "$stage" "cd $WORK/seen; cat >$stage.json; echo $stage \$(hostname) \$(readlink /proc/self/ns/net) >>order"
	done
	edit_config '.annotations.a = "b"'
	set_command sleep 600
	create
	pid=$(state_of pid) ours=$(readlink /proc/self/ns/net) theirs=$(readlink "/proc/$(state_of pid)/ns/net")
	expect "$(cut -d ' ' -f 1 "$WORK/seen/order" | xargs)" "prestart createRuntime createContainer"
	maisbx start "$ID"
	maisbx delete --force "$ID"
	expect "$(cut -d ' ' -f 1,3 "$WORK/seen/order" | xargs)" "prestart $ours createRuntime $ours createContainer $theirs \
startContainer $theirs poststart $ours poststop $ours"
	run -0 jq -s . "$WORK"/seen/{prestart,startContainer,poststart,poststop}.json
	json_is 'map([.status, .pid])' "[[\"creating\",$pid],[\"created\",1],[\"running\",$pid],[\"stopped\",0]]"
	json_is 'map([.id, .bundle, .annotations.a]) | unique' "[[\"$ID\",\"$BUNDLE\",\"b\"]]"
}

@test "a createContainer hook can still write to a root that will be read-only" {
	add_hook createContainer 'echo early >made'
	run -0 inside cat /made
	output_is early
}

@test "a failing hook stops the container, is quoted, and poststop still runs" {
	cp config.json "$WORK/plain.json"
	for stage in prestart createRuntime createContainer startContainer poststart; do
		cp "$WORK/plain.json" config.json
		add_hook "$stage" 'echo no thanks >&2; exit 3'
		add_hook poststop "touch $WORK/$stage"
		run -1 inside sleep 600
		output_has "error running $stage hook #0: /bin/sh: exit status 3: no thanks"
		[[ -e $WORK/$stage ]]
		assert_nothing_left
	done
}

@test "a failing poststop hook only warns, and the next still runs" {
	add_hook poststop 'exit 3'
	add_hook poststop "touch $WORK/second"
	inside --log="$WORK/log" true
	[[ -e $WORK/second ]]
	grep -q 'level=warning.*poststop hook #0' "$WORK/log"
}

@test "a hook and its children are killed at its timeout" {
	add_hook prestart 'sleep 6025 & wait'
	edit_config '.hooks.prestart[0].timeout = 1'
	run -1 inside true
	output_has "ran past its timeout"
	eventually no_process_matches '^sleep 6025'
}

@test "a hook gets its own argv[0] and environment, and startContainer never the host's" {
	edit_config '.hooks.prestart = [{path: "/bin/sh", args: ["renamed", "-c", "echo $0 $A $HOST >" + $file], env: ["A=1"]}]' \
		--arg file "$WORK/seen"
	add_hook startContainer 'echo "$TERM$HOST" >/dev/shm/seen'
	HOST=secret run -0 inside cat /dev/shm/seen
	output_is xterm
	expect "$(<"$WORK/seen")" "renamed 1"
}
