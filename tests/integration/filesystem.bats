#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../lib/helpers
load ../lib/canary

options_of() { inside awk -v target="$1" '$5 == target { print $6, $7 }' /proc/self/mountinfo; }

@test "a container with a read-only root cannot create a file in it" {
	run -1 inside touch /new
	output_has "Read-only file system"
	edit_config '.root.readonly = false'
	inside touch /new
	[[ -f $ROOTFS/new ]]
}

@test "the host's files and mounts are out of sight, and the host's mount table is unchanged" {
	mount --make-rshared /
	before=$(cat /proc/self/mountinfo)
	start_idle
	after=$(cat /proc/self/mountinfo)
	mount --make-rprivate /
	expect "$after" "$before"
	run -0 maisbx exec "$ID" awk '$5 !~ "^/(proc|dev|sys)" { print $5 }' /proc/self/mountinfo
	output_is /
	run -1 maisbx exec "$ID" ls "$WORK"
}

@test "--no-pivot also hides the host's files" {
	set_command ls /
	run -0 maisbx run --no-pivot "$ID"
	output_is "$(ls "$ROOTFS")"
}

@test "binds of directories and files take their flags, and sources may be relative" {
	mkdir data
	echo hello >data/file
	bind data /writable bind
	bind data /fixed bind,ro,nosuid,noexec
	bind "$BUNDLE/data/file" /deep/down/file bind
	run -1 inside sh -c 'cat /deep/down/file; touch /writable/a; touch /fixed/b'
	output_has hello
	output_has "/fixed/b: Read-only file system"
	[[ -f data/a ]]
	run -0 options_of /fixed
	output_has ro,nosuid
	output_has noexec
}

@test "rro reaches the mounts below a bind, where ro does not" {
	mkdir -p "$WORK/top/below"
	mount -t tmpfs tmpfs "$WORK/top/below"
	bind "$WORK/top" /plain rbind,ro
	bind "$WORK/top" /recursive rbind,rro
	inside touch /plain/below/a
	run -1 inside touch /recursive/below/b
	output_has "Read-only file system"
}

@test "a slave bind sees the host's later mounts, and a private one does not" {
	mkdir "$WORK/top"
	mount -t tmpfs --make-shared tmpfs "$WORK/top"
	mkdir "$WORK/top/later"
	bind "$WORK/top" /slave rbind,rslave
	bind "$WORK/top" /private rbind,rprivate
	start_idle
	mount -t tmpfs tmpfs "$WORK/top/later"
	touch "$WORK/top/later/mark"
	run -0 maisbx exec "$ID" find /slave /private -name mark
	output_is /slave/later/mark
}

@test "an id-mapped bind shows the host's root as the container's" {
	use_user_namespace
	mkdir "$WORK/data"
	bind "$WORK/data" /plain bind
	bind "$WORK/data" /mapped bind,idmap
	run -0 inside stat -c %u /plain /mapped
	output_is $'65534\n0'
}

@test "a tmpfs has its size, and the mode of the directory that it covers" {
	mkdir -m 750 "$ROOTFS/scratch"
	add_mount '{destination: "/scratch", type: "tmpfs", options: ["size=1m"]}'
	run -1 inside sh -c 'stat -c %a /scratch; dd if=/dev/zero of=/scratch/big bs=1M count=2'
	expect "${lines[0]}" 750
	output_has "No space left on device"
}

@test "tmpcopyup copies what the tmpfs covers, and follows no symlink" {
	make_canary
	mkdir -p "$ROOTFS/data/inner"
	echo kept >"$ROOTFS/data/inner/file"
	chown 7:8 "$ROOTFS/data/inner/file"
	chmod 4750 "$ROOTFS/data/inner/file"
	ln -s "$CANARY" "$ROOTFS/data/link"
	add_mount '{destination: "/data", type: "tmpfs", options: ["tmpcopyup"]}'
	grant CAP_DAC_OVERRIDE
	run -0 inside sh -c 'cd /data; cat inner/file; stat -c "%u:%g %a" inner/file; readlink link; rm -r inner'
	output_is $'kept\n7:8 4750\n'"$CANARY"
	[[ -f $ROOTFS/data/inner/file ]]
	expect "$(describe_canary)" "$SEEN"
}

@test "a mount that the kernel refuses is named, and nothing is left" {
	add_mount '{destination: "/scratch", type: "tmpfs", options: ["flavour=mint"]}'
	run -1 inside true
	output_has "/scratch"
	output_has flavour
	assert_nothing_left
}

@test "masked paths are empty and read-only paths reject writes" {
	mkdir "$ROOTFS/secrets" "$ROOTFS/fixed"
	echo secret | tee "$ROOTFS/secret" >"$ROOTFS/secrets/inner"
	edit_config '.root.readonly = false'
	look='cat /secret; ls /secrets; touch /fixed/a'
	run -0 inside sh -c "$look"
	output_is $'secret\ninner'
	edit_config '.linux.maskedPaths += ["/secret", "/secrets", "/absent"] | .linux.readonlyPaths += ["/fixed", "/absent"]'
	run -1 inside sh -c "$look"
	output_is "touch: /fixed/a: Read-only file system"
}

@test "the default devices work, and a listed one has its numbers, mode and owner" {
	edit_config '.linux.devices = [{path: "/dev/extra/naught", type: "c", major: 1, minor: 5, fileMode: 416, uid: 7, gid: 8}]'
	run -0 inside sh -c 'head -c 3 /dev/urandom | wc -c; echo >/dev/null; stat -c "%t:%T %a %u:%g" /dev/extra/naught'
	output_is $'3\n1:5 640 7:8'
}

@test "an id-mapped bind can take its source from an earlier mount" {
	mkdir "$ROOTFS/first"
	add_mount '{destination: "/first", type: "tmpfs", source: "earlier"}'
	add_mount '{destination: "/second", source: "rootfs/first", options: ["bind"],
		uidMappings: [{containerID: 0, hostID: 7, size: 1}], gidMappings: [{containerID: 0, hostID: 8, size: 1}]}'
	run -0 inside sh -c 'stat -c %u:%g /second; grep -c earlier /proc/self/mountinfo'
	output_is $'7:8\n2'
}
