#!/usr/bin/env bats
# `checkpoint` and `restore`, through a real CRIU.
# shellcheck disable=SC2016

load ../lib/helpers
load ../hosts/criu

# The count is only in memory, and each line has the mark of the one time that the program began.
# It starts no process, as CRIU fails if it catches one in vfork.
COUNTER='mkfifo /dev/shm/idle; exec 7<>/dev/shm/idle; mark=$RANDOM$RANDOM n=0
	while :; do echo "$mark $((n += 1))"; read -t 0.02 <&7; done'

setup_file() { use_criu; }

# Both take the runtime, and add to the file `count`.
start_counter() {
	set_command sh -c "${BEFORE:-:}; $COUNTER"
	"${1:-maisbx}" run --detach "$ID" </dev/null > >(cat >>"$WORK/count" 3>&-) 2>&1
	counts_on
}
restore() { "${RESTORER:-maisbx}" restore --detach "$@" "$ID" </dev/null > >(cat >>"$WORK/count" 3>&-) 2>&1 || ! tail -n 3 "$WORK/count"; }

has_counted() { (($(wc -l <"$WORK/count") >= $1)); }
counts_on() { touch "$WORK/count" && eventually has_counted $(($(wc -l <"$WORK/count") + 3)); }
never_missed_a_number() { expect "$(head -n -1 "$WORK/count" | awk '$2 != NR || (NR > 1 && $1 != mark); { mark = $1 }')" ""; }

round_trip() {
	maisbx checkpoint "$@" "$ID"
	assert_nothing_left
	restore
	counts_on
	never_missed_a_number
}

hash_of() { (cd "$1" && eval "$(example docs/checkpoints.md sh 3)") | cut -c -64; }
has_outcomes() { (($(records 'select(.event == "outcome")' | wc -l) == $1)); }

# bats test_tags=guest
@test "a restored counter goes on counting, under its limits, and both steps are recorded with the image's hash" {
	edit_config '.linux.resources.pids.limit = 20'
	if [[ $MAISBX_TEST_HOST == guest ]]; then RUNTIME+=(--systemd-cgroup); fi
	start_counter
	round_trip
	expect "$(stat -c %a checkpoint)" 700
	has_status running
	run -0 maisbx exec "$ID" probe forks 40
	((output > 10 && output < 20))
	maisbx kill "$ID" KILL
	eventually has_outcomes 3
	run -0 records -s 'map(select(.image))'
	json_is 'map([.event, .image, .image_sha256, .left_running])' \
		"[[\"checkpoint\",\"$BUNDLE/checkpoint\",\"$(hash_of checkpoint)\",false],[\"restore\",\"$BUNDLE/checkpoint\",\"$(hash_of checkpoint)\",null]]"
	restored=$(jq -r '.[1].run' <<<"$output")
	run -0 records -s 'map(select(.event == "outcome"))'
	json_is '[.[0].message, .[2].run, .[2].signal]' "[\"ended by a checkpoint\",\"$restored\",9]"
	maisbx audit verify
}

@test "a container can be checkpointed again and again, and keeps its mounts, masks, clock and loopback" {
	mkdir -p "$WORK/volume" "$WORK/inner"
	echo shared >"$WORK/inner/file"
	ln -s /real "$ROOTFS/link"
	bind "$WORK/volume" /link
	bind "$WORK/inner" /link/inner rbind,ro
	BEFORE='echo kept >/dev/shm/note; httpd -p 8080 -h /dev/shm' start_counter
	look='cut -d " " -f 5,6 /proc/self/mountinfo | sort; cat /link/inner/file /proc/keys; ls /sys/firmware; wget -qO - 127.0.0.1:8080/note'
	before=$(maisbx exec "$ID" sh -c "$look")
	round_trip
	round_trip
	run -0 maisbx exec "$ID" sh -c "$look"
	output_is "$before"
	output_has $'shared\nkept'
	expect "$(maisbx exec "$ID" readlink /proc/self/ns/time)" "$(readlink "/proc/$(state_of pid)/ns/time")"
	expect "$(findmnt -rn -o TARGET | grep "^$WORK/")" ""
}

@test "a bind of a shared mount is restored, however its source is spelled, and still follows the host's" {
	mount --mkdir -t tmpfs --make-shared tmpfs "$WORK/shared"
	mkdir -p "$WORK/shared/volume/later"
	bind "$WORK/shared/./volume/" /volume rbind,rslave
	start_counter
	round_trip
	mount -t tmpfs arrived "$WORK/shared/volume/later"
	maisbx exec "$ID" grep -q arrived /proc/self/mountinfo
}

@test "with --leave-running it runs on, and a copy starts from the image in a fresh root and its own cgroup" {
	bind "$WORK" /made/for/this rbind,ro
	start_counter
	maisbx checkpoint --leave-running --image-path "$WORK/image" --work-path "$WORK/logs" "$ID"
	counts_on
	never_missed_a_number
	[[ -s $WORK/logs/dump.log && ! -e $WORK/image/dump.log ]]
	make_rootfs "$WORK/copy/rootfs"
	cp config.json "$WORK/copy"
	maisbx restore --bundle "$WORK/copy" --image-path "$WORK/image" --detach --pid-file "$WORK/pid" copy </dev/null >"$WORK/copied" 2>&1
	eventually grep -q "^$(head -n 1 "$WORK/count" | cut -d ' ' -f 1) " "$WORK/copied"
	expect "$(grep -c "/$ID$" "/proc/$(<"$WORK/pid")/cgroup")" 0
	maisbx delete --force copy
	counts_on
}

# bats test_tags=guest
@test "after a pre-dump, the checkpoint holds only the pages that changed" {
	needs_guest "needs a kernel that tracks dirty pages"
	BEFORE='ballast=$(seq 200000)' start_counter
	maisbx checkpoint --pre-dump --image-path early "$ID"
	counts_on
	round_trip --parent-path ../early
	(($(cat checkpoint/pages-*.img | wc -c) * 2 < $(cat early/pages-*.img | wc -c)))
	expect "$(records -s 'map(select(.image) | .parents_sha256[0] // .image_sha256) | unique')" "[\"$(hash_of early)\"]"
}

@test "in the foreground, run ends at the checkpoint, and restore passes on input, output and the exit code" {
	set_command sh -c 'word=kept; : >/dev/shm/ready; read -r line; echo "$word $line"; exit 7'
	mkfifo "$WORK/input"
	maisbx run "$ID" <>"$WORK/input" 3>&- &
	eventually maisbx exec "$ID" test -e /dev/shm/ready
	maisbx checkpoint "$ID"
	wait $! || code=$?
	expect "$code" 137
	run -7 maisbx restore "$ID" <<<typed
	output_is "kept typed"
	expect "$(records 'select(.event == "outcome") | .exit_code' | tail -n 1)" 7
}

@test "a container with a terminal gets one again" {
	edit_config '.process.terminal = true'
	set_command sh -c ': >/dev/shm/ready; read -r line; echo "$(tty) got $line"'
	mkfifo "$WORK/input"
	maisbx run "$ID" <>"$WORK/input" 3>&- &
	eventually maisbx exec "$ID" test -e /dev/shm/ready
	maisbx checkpoint "$ID"
	wait $! || true
	run -0 maisbx restore "$ID" <<<typed
	output_has "/dev/pts/0 got typed"
}

@test "output that went to a file of the host's goes to the one that restore is given" {
	set_command sh -c "$COUNTER"
	maisbx run --detach "$ID" </dev/null >>"$WORK/count" 2>&1
	counts_on
	maisbx checkpoint "$ID"
	maisbx restore --detach "$ID" </dev/null >>"$WORK/count" 2>&1
	counts_on
	never_missed_a_number
}

@test "a container in a user namespace is restored" {
	chmod 711 "$BATS_RUN_TMPDIR"
	use_user_namespace
	start_counter
	round_trip
	expect "$(maisbx exec "$ID" cat /proc/self/uid_map | xargs)" "0 200000 65536"
}

@test "a container rejoins its network namespace, and hooks run as under runc" {
	touch "$WORK/net"
	unshare --net="$WORK/net" true
	edit_config '(.linux.namespaces[] | select(.type == "network")).path = $path' --arg path "$WORK/net"
	for stage in prestart createRuntime createContainer poststart poststop; do
		edit_config '.hooks[$stage] = [{path: "/bin/sh", args: ["sh", "-c", "echo \($stage) >>\($file)"]}]' \
			--arg stage $stage --arg file "$WORK/order"
	done
	start_counter
	rm "$WORK/order"
	round_trip
	[[ /proc/$(state_of pid)/ns/net -ef $WORK/net ]]
	expect "$(xargs <"$WORK/order")" "poststop prestart createRuntime"
}

@test "a paused container can be checkpointed, and stays paused if it is left running" {
	start_counter
	maisbx pause "$ID"
	maisbx checkpoint --leave-running --image-path first "$ID"
	has_status paused
	round_trip
}

@test "images pass between runc and maisbx" {
	runc() { command runc --root "$WORK/runc" "$@"; }
	edit_config 'del(.linux.namespaces[] | select(.type == "cgroup"))'
	start_counter runc
	runc checkpoint "$ID"
	restore
	counts_on
	maisbx checkpoint --image-path ours "$ID"
	RESTORER=runc restore --image-path ours
	counts_on
	runc delete --force "$ID"
	never_missed_a_number
}

@test "a checkpoint that fails leaves the container as it was, and names CRIU's log" {
	mkdir "$WORK/volume"
	bind "$WORK/volume" /volume
	BEFORE='exec 9>/volume/first; ln /volume/first /volume/second; rm /volume/first' start_counter
	pid=$(state_of pid)
	run -1 maisbx checkpoint "$ID"
	output_has "Use link-remap option"
	output_has "its log is $BUNDLE/checkpoint/dump.log"
	counts_on
	expect "$(state_of pid) $(state_of status) $(records 'select(.image)')" "$pid running "
	maisbx checkpoint --link-remap "$ID"
	restore
	counts_on
	never_missed_a_number
}

@test "a restore that fails leaves nothing, says why, and can be tried again" {
	start_counter
	maisbx checkpoint "$ID"
	mv "$ROOTFS/bin" "$ROOTFS/moved"
	run -1 maisbx restore "$ID" </dev/null
	output_has "bin/busybox"
	output_has "its log is $BUNDLE/checkpoint/restore.log"
	assert_nothing_left
	mv "$ROOTFS/moved" "$ROOTFS/bin"
	edit_config '.hooks.prestart = [{path: "/bin/false"}]'
	run -1 maisbx restore "$ID" </dev/null
	output_has "error running prestart hook #0"
	assert_nothing_left
	expect "$(records 'select(.event == "outcome") | .status' | xargs)" "signal error error"
	edit_config 'del(.hooks)'
	restore
	counts_on
	never_missed_a_number
}

@test "a sandbox level refuses both, with the reason" {
	start_counter
	maisbx checkpoint "$ID"
	run -1 maisbx --trust trusted restore "$ID"
	output_has "trust level trusted refuses a restore, as the restored memory was never scanned"
	expect "$(records 'select(.decision == "refused") | .trust')" '"trusted"'
	start_idle --trust trusted
	run -1 maisbx checkpoint --image-path refused "$ID"
	output_has "trust level trusted refuses a checkpoint"
	has_status running
	[[ ! -e refused ]]
}

@test "what cannot work is refused before CRIU starts" {
	refuses() {
		run -1 maisbx "${@:2}" "$ID"
		output_has "$1"
	}
	mkdir empty
	refuses "--image-path: open $BUNDLE/checkpoint: no such file" restore
	refuses "holds no checkpoint" restore --image-path empty
	echo '[1]' >empty/descriptors.json
	refuses "is not a list of the standard streams" restore --image-path empty
	bind "$WORK" /mapped bind,idmap
	edit_config '.mounts[-1] += ([{containerID: 0, hostID: 7, size: 1}] | {uidMappings: ., gidMappings: .})'
	refuses "cannot keep the id mapping of the mount on /mapped" restore --image-path empty
	edit_config 'del(.mounts[-1])'
	edit_config '.annotations["org.criu.config"] = "/tmp/criu.conf"'
	set_command sleep 600
	create
	refuses "cannot be checkpointed in created state" checkpoint
	maisbx start "$ID"
	refuses "must name a file in /etc/criu" checkpoint
	maisbx delete --force "$ID"
	edit_config 'del(.annotations)'
	start_idle
	refuses "need the program /nowhere/criu" --criu /nowhere/criu checkpoint
	refuses "CRIU failed before it wrote" --criu /bin/false checkpoint
	refuses "--parent-path must be relative" checkpoint --parent-path /early
	refuses "invalid --parent-path" checkpoint --parent-path ../early
	refuses "give ADDRESS:PORT" checkpoint --page-server 127.0.0.1
	refuses "--status-fd 90 was not passed" checkpoint --status-fd 90
	has_status running
}
