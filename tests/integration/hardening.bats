#!/usr/bin/env bats
# One kind of published runtime fault a letter. What a failure could reach is a file that the test made.
#
#   A paths   B procfs   C device inodes   D leaked fds   E the runtime's program
#   F credentials   G parsing   H defaults   I the terminal   J state on the host
# shellcheck disable=SC2016,SC2030,SC2031

load ../lib/helpers
load ../lib/canary

@test "A: a mount target behind a symlink stays inside the root" {
	make_canary
	ln -s "$CANARY" "$ROOTFS/absolute"
	ln -s ../../canary "$ROOTFS/climbing"
	add_mount '{destination: ("/absolute/a", "/climbing/b"), type: "tmpfs"}'
	run -0 inside awk '$5 ~ "canary" { print $5 }' /proc/self/mountinfo
	output_is "$CANARY/a"$'\n/canary/b'
	expect "$(describe_canary)" "$SEEN"
}

@test "A: a /dev that is a symlink gets its devices inside the root" {
	make_canary
	ln -s "$CANARY" "$ROOTFS/dev"
	edit_config '.mounts |= map(select(.destination | startswith("/dev") | not))'
	inside test -c /dev/null
	expect "$(describe_canary)" "$SEEN"
}

@test "A: a /proc or /sys that is a symlink is refused" {
	make_canary
	for name in proc sys; do
		rm -rf "${ROOTFS:?}"/{proc,sys}
		ln -s "$CANARY" "$ROOTFS/$name"
		run -1 inside true
		output_has "on /$name: it must be an ordinary directory"
	done
	expect "$(describe_canary)" "$SEEN"
}

@test "A: a mount target that keeps turning into a symlink stays inside the root" {
	make_canary
	mounts=$(</proc/self/mountinfo)
	mkdir "$ROOTFS/target"
	ln -s "$CANARY" "$ROOTFS/link"
	add_mount '{destination: "/target/inner", type: "tmpfs"}'
	bind "$BUNDLE/config.json" /target/new/file
	set_command true
	timeout 60 "$PROBE" exchange "$ROOTFS/target" "$ROOTFS/link" 3>&- &
	for _ in {1..40}; do maisbx run "$ID" </dev/null &>/dev/null || true; done
	kill $!
	# The symlink was followed at least once, and led inside.
	[[ -d $ROOTFS$CANARY ]]
	expect "$(describe_canary)" "$SEEN"
	expect "$(</proc/self/mountinfo)" "$mounts"
}

@test "B: a mount that a symlink leads into /proc is refused" {
	ln -s /proc/sys/kernel "$ROOTFS/innocent"
	add_mount '{destination: "/innocent", type: "tmpfs"}'
	run -1 inside true
	output_has "it leads inside /proc"
}

@test "B: nothing covers /proc, and a sysctl is written only in the container's own namespace" {
	cp config.json "$WORK/good.json"
	before=$(cat /proc/sys/kernel/hostname /proc/sys/net/core/somaxconn)
	while IFS='~' read -r -u 5 change text; do
		jq "$change" "$WORK/good.json" >config.json
		run -1 inside true </dev/null
		output_has "$text"
	done 5<<-'CASES'
		.mounts += [{destination: "/proc", type: "tmpfs"}]~only a procfs may be mounted on /proc
		.mounts += [{destination: "/proc/self/attr", type: "tmpfs"}]~cannot mount inside /proc
		.linux.sysctl = {"kernel.hostname": "x"}~is not in a separate kernel namespace
		.linux.sysctl = {"net/../kernel/hostname": "x"}~is not in a separate kernel namespace
		.linux.namespaces[1].path = "/proc/self/ns/net" | .linux.sysctl = {"net.core.somaxconn": "7"}~the host's namespace
	CASES
	expect "$(cat /proc/sys/kernel/hostname /proc/sys/net/core/somaxconn)" "$before"
}

@test "B: a sysctl is not written through the image's own /proc" {
	mkdir -p "$ROOTFS/proc/sys/net/core"
	echo canary >"$ROOTFS/proc/sys/net/core/somaxconn"
	edit_config '.mounts[0].destination = "/real" | .linux.sysctl = {"net.core.somaxconn": "77"}'
	run -0 inside cat /{real,proc}/sys/net/core/somaxconn
	output_is $'77\ncanary'
}

@test "C: a /dev/null that is not the null device is never used as a mask" {
	make_canary
	mkdir "$ROOTFS/dev"
	ln -s "$CANARY/null" "$ROOTFS/dev/null"
	edit_config '.mounts |= map(select(.destination != "/dev"))'
	run -1 inside true
	output_has /dev/null
	expect "$(describe_canary)" "$SEEN"
}

@test "C: a ptmx that is a symlink or a file never serves as the terminal" {
	make_canary
	edit_config '.process.terminal = true | .mounts |= map(select(.destination | startswith("/dev") | not))'
	mkdir -p "$ROOTFS/dev/pts"
	ln -s "$CANARY/null" "$ROOTFS/dev/pts/ptmx"
	run -1 inside true
	output_has "needs a devpts mount"
	add_mount '{destination: "/dev/pts", type: "devpts"}'
	echo canary >"$WORK/ptmx"
	bind "$WORK/ptmx" /dev/pts/ptmx
	run -1 inside true
	output_has "open /dev/pts/ptmx"
	expect "$(<"$WORK/ptmx") $(describe_canary)" "canary $SEEN"
}

@test "D: only the standard and the preserved fds go in" {
	set_command sh -c 'ls /proc/$$/fd; cat <&3'
	echo passed >"$WORK/file"
	maisbx run --preserve-fds 1 "$ID" 3<"$WORK/file" 4</ 9<"$WORK" >"$WORK/output"
	expect "$(xargs <"$WORK/output")" "0 1 2 3 passed"
}

@test "D: no fd of the runtime can serve as the working directory or the program's path" {
	cp "$(command -v busybox)" "$WORK/true"
	start_idle
	for fd in {3..20}; do
		run -255 maisbx exec --cwd "/proc/self/fd/$fd" "$ID" true 9<"$WORK"
		run -255 maisbx exec "$ID" "/proc/self/fd/$fd/true" 9<"$WORK"
		set_command "/proc/self/fd/$fd/true"
		run -1 maisbx run "$ID-b" 9<"$WORK"
		edit_config ".process.cwd = \"/proc/self/fd/$fd\""
		ID=$ID-b run -1 inside true 9<"$WORK"
		edit_config '.process.cwd = "/"'
	done
}

@test "D: a waiting init holds no directory, and the container cannot look into it" {
	create
	expect "$(find -L "/proc/$(state_of pid)/fd" -mindepth 1 -maxdepth 1 -type d)" ""
	run -1 maisbx exec "$ID" readlink /proc/1/exe
	maisbx exec "$ID" readlink /proc/self/exe
}

# bats test_tags=guest
@test "E: a waiting init runs from an image that stays unwritable after it has gone, and maps no library" {
	local pid link links=()
	cp "$MAISBX" "$WORK/maisbx"
	RUNTIME[0]=$WORK/maisbx
	"${RUNTIME[@]}" create "$ID" </dev/null &>"$WORK/output"
	pid=$(state_of pid)
	[[ $MAISBX_SANITIZED ]] || expect "$(grep '\.so' "/proc/$pid/maps")" ""
	for link in "/proc/$pid/exe" "/proc/$pid/map_files"/*; do
		if [[ $link -ef $WORK/maisbx ]]; then exec {image}<"$link" && links+=("/proc/self/fd/$image"); fi
	done
	((${#links[@]} > 1))
	maisbx delete "$ID"
	eventually no_process_matches "^$WORK/maisbx"
	for link in "${links[@]}"; do
		run ! sh -c 'echo >>"$0"' "$link"
		output_has "Read-only file system"
	done
	cmp "$MAISBX" "$WORK/maisbx"
	# By its own path, the same file can be written.
	echo >>"$WORK/maisbx"
}

@test "E: starting again from that image keeps its tables read-only, and its command line" {
	create
	pid=$(state_of pid)
	base=0x$(awk -v inode="$(stat -c %i "$MAISBX")" '$5 == inode { sub("-.*", ""); print; exit }' "/proc/$pid/maps")
	tables=$(readelf -lW "$MAISBX" | awk '$1 == "GNU_RELRO" { print $3 }')
	run -0 grep "^$(printf %x $(((base + tables) & -$(getconf PAGESIZE))))-" "/proc/$pid/maps"
	output_has " r--p "
	expect "$(xargs -0 <"/proc/$pid/cmdline")" "${RUNTIME[*]} create $ID"
}

@test "every program is position-independent, bound at its start, and has a guarded stack that cannot run code" {
	for program in "$MAISBX" "$BUILD"/{hooks/*/maisbx-*-hook,runtime/egress/maisbx-egress,runtime/systemd/maisbx-systemd}; do
		run -0 readelf --wide --dynamic --segments --symbols "$program"
		for mark in "Flags: NOW PIE" GNU_RELRO __stack_chk_fail; do output_has "$mark"; done
		[[ $(grep GNU_STACK <<<"$output") == *" RW "* ]]
	done
}

@test "F: exec takes a user, groups and capabilities, and never fills the inheritable set" {
	start_idle
	run -0 maisbx exec -u 1 "$ID" id
	output_is "uid=1 gid=0"
	run -0 maisbx exec -u 1:2 -g 3 -g 4 "$ID" id
	output_is "uid=1 gid=2 groups=3,4"
	run -0 maisbx exec --cap CAP_CHOWN --no-new-privs=false "$ID" grep -E 'CapInh|CapEff|NoNewPrivs' /proc/self/status
	expect "$(xargs <<<"$output")" "CapInh: 0000000000000000 CapEff: 0000000020000421 NoNewPrivs: 0"
	for user in 1x -1 4294967295 4294967296 root 1: ''; do
		run -255 maisbx exec --user "$user" "$ID" id
		output_has "an id is a number"
	done
}

@test "F: a uid is never taken for a name in the image, and a passwd that is a FIFO is not read" {
	echo '1000:x:0:0::/wrong:/bin/sh' >>"$ROOTFS/etc/passwd"
	edit_config '.process.user = {uid: 1000, gid: 1000}'
	run -0 inside sh -c 'echo $HOME; grep -E "^(Uid|Gid|Groups|CapInh|CapPrm)" /proc/self/status'
	expect "$(xargs <<<"$output")" \
		"/ Uid: 1000 1000 1000 1000 Gid: 1000 1000 1000 1000 Groups: CapInh: 0000000000000000 CapPrm: 0000000000000000"
	rm "$ROOTFS/etc/passwd"
	mkfifo "$ROOTFS/etc/passwd"
	run -0 inside sh -c 'echo $HOME'
	output_is /
}

@test "G: long and unusual strings arrive exactly" {
	value=$(printf 'é "\\\t😀%.0s' {1..7000})
	edit_config '.process.env += ["LONG=" + $value]' --arg value "$value"
	run -0 inside sh -c 'printf %s "$LONG"'
	output_is "$value"
}

@test "G: an ID cannot lead out of the state root, and a NUL cuts no string short" {
	mkdir "$STATE"
	make_canary
	for id in ../canary .. . a/b ''; do
		run -1 maisbx run "$id"
		output_has "invalid container ID"
		run -1 maisbx delete --force "$id"
	done
	expect "$(describe_canary)" "$SEEN"
	edit_config '.linux.maskedPaths += ["/tmp\u0000/more"]'
	run -1 inside true
	output_has "contains a NUL"
}

@test "H: with no device rules an unlisted node does not open" {
	edit_config 'del(.linux.resources) | .linux.devices = [{path: "/dev/extra", type: "c", major: 1, minor: 200}]'
	run -0 inside probe call openat 0 /dev/extra 0
	output_is EPERM
	edit_config '.linux.resources.devices = [{allow: true, type: "c", major: 1, minor: 200, access: "r"}]'
	run -0 inside probe call openat 0 /dev/extra 0
	output_is ENXIO
}

@test "H: the cgroup mounts have the flags asked for, with or without user and cgroup namespaces" {
	flags() { inside awk '$5 ~ "^/sys/fs/cgroup" { print $6 }' /proc/self/mountinfo | sort -u; }
	for user in : use_user_namespace; do
		$user
		for change in + -; do
			edit_config ".linux.namespaces |= (. $change [{type: \"cgroup\"}] | unique)"
			expect "$(flags)" ro,nosuid,nodev,noexec,relatime
		done
	done
}

@test "H: at a sandbox level a bind keeps its source's flags, where under runc one flag drops the rest" {
	mkdir "$WORK/source"
	mount -t tmpfs -o nosuid,nodev tmpfs "$WORK/source"
	bind "$WORK/source" /mnt bind,noexec
	run -0 inside awk '$5 == "/mnt" { print $6 }' /proc/self/mountinfo
	output_is rw,noexec,relatime
	run -0 --separate-stderr inside --trust=trusted awk '$5 == "/mnt" { print $6 }' /proc/self/mountinfo
	output_is rw,nosuid,nodev,noexec,relatime
}

@test "I: the caller's terminal is never the process's, and a sandbox level cannot type into it" {
	TIOCSTI=0x5412 TIOCLINUX=0x541c
	# Detached, so that fd 0 is the caller's terminal itself. The argument points at one byte.
	under_terminal() {
		set_command sh -c "{ cut -d ' ' -f 7 /proc/self/stat; probe call ioctl 0 $TIOCSTI /; probe call ioctl 0 $TIOCLINUX /; } >/out/seen"
		script -qec "${RUNTIME[*]} $* run --detach $ID; while ${RUNTIME[*]} state $ID | grep -q running; do sleep 0.02; done" \
			/dev/null </dev/null
		maisbx delete "$ID"
		xargs <"$WORK/out/seen"
	}
	mkdir -m 777 "$WORK/out"
	bind "$WORK/out" /out
	run -0 under_terminal
	[[ $output =~ ^0\ (EPERM|EIO)\ ENOTTY$ ]]
	run -0 under_terminal --trust trusted
	output_is "0 EPERM EPERM"
}

@test "J: a state root that others own or can write is refused" {
	mkdir -m 777 "$STATE"
	run -1 inside true
	output_has "can be written by other users"
	chmod 700 "$STATE"
	chown 4321 "$STATE"
	run -1 inside true
	output_has "belongs to another user"
}
