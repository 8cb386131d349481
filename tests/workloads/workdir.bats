#!/usr/bin/env bats
# The working directory's tmpfs, without an engine to clean up after it. ../engines/libraries.bats has the rest.

load ../lib/helpers

use_workdir() {
	mkdir -m 777 "$ROOTFS/job"
	edit_config '.root.readonly = false | .process.cwd = "/job"'
}

use_overlay() {
	mkdir "$WORK"/{upper,overlay-work}
	mount -t overlay -o "lowerdir=$ROOTFS,upperdir=$WORK/upper,workdir=$WORK/overlay-work" overlay "$ROOTFS"
}

mounts_in_root() { findmnt -rn -o TARGET,FSTYPE | grep "^$ROOTFS/" || true; }

@test "the working directory's tmpfs is on the host from create to delete, and takes its files with it" {
	use_workdir
	use_overlay
	start_idle --trust unknown
	maisbx exec "$ID" touch made
	expect "$(mounts_in_root) $(ls "$ROOTFS/job")" "$ROOTFS/job tmpfs made"
	maisbx delete --force "$ID"
	expect "$(mounts_in_root)$(ls "$ROOTFS/job")" ""
}

@test "a create that fails leaves no tmpfs on the host" {
	use_workdir
	use_overlay
	run -1 inside --trust=unknown nowhere
	output_has "executable file not found"
	expect "$(mounts_in_root)" ""
}

@test "a root that other containers may share gets no tmpfs" {
	use_workdir
	run -1 inside --trust=unknown touch made
	output_has "Read-only file system"
}

@test "a working directory that is a symlink gets no tmpfs" {
	use_workdir
	mv "$ROOTFS"/{job,real}
	ln -s real "$ROOTFS/job"
	use_overlay
	run -1 inside --trust=unknown touch made
	output_has "Read-only file system"
}
