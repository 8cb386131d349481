#!/usr/bin/env bats
# What a sandbox level gives an image, without an engine to clean up after it. ../engines/ordinary.bats has the rest.
# shellcheck disable=SC2016

load ../lib/helpers

use_workdir() {
	mkdir "$ROOTFS/job"
	echo old >"$ROOTFS/job/file"
	edit_config '.root.readonly = false | .process.cwd = "/job"'
}

mounts_in_root() { findmnt -rn -o TARGET,FSTYPE | grep "^$WORK/.*/.*/" | sed "s|^$ROOTFS||" | xargs; }
CHANGE='echo new >>file; touch made /tmp/made; cat file'

@test "on a container's own root the scratch space is on the host from create to delete, and takes its files with it" {
	use_workdir
	use_overlay_root
	start_idle --trust unknown
	maisbx exec "$ID" sh -c "$CHANGE"
	expect "$(mounts_in_root)" "/job overlay /root tmpfs /run tmpfs /tmp tmpfs /var/tmp tmpfs"
	expect "$(cat "$ROOTFS/job/file" "$ROOTFS/job/made" | xargs)" "old new"
	maisbx delete --force "$ID"
	expect "$(mounts_in_root)$(ls "$ROOTFS/job") $(<"$ROOTFS/job/file")" "file old"
}

@test "a create that fails leaves no scratch space on the host" {
	use_workdir
	use_overlay_root
	run -1 inside --trust=unknown nowhere
	output_has "executable file not found"
	expect "$(mounts_in_root)" ""
}

# bats test_tags=guest
@test "containers that share a root each have their own scratch space, in a user namespace too" {
	use_workdir
	for _ in plain mapped; do
		start_idle --trust unknown
		expect "$(maisbx exec "$ID" sh -c "$CHANGE" | xargs)" "old new"
		expect "$(ID=$ID-other inside --trust=unknown sh -c 'ls . /tmp; cat file' | xargs)" ".: file /tmp: old"
		expect "$(mounts_in_root)$(stat -c %a "$ROOTFS/job"/*)" 644
		maisbx delete --force "$ID"
		use_user_namespace
	done
}

@test "a working directory is found through the image's symlinks, which cannot lead it to the host" {
	use_workdir
	mkdir "$WORK/canary"
	mv "$ROOTFS"/{job,real}
	ln -s real "$ROOTFS/job"
	ln -s "$WORK/canary" "$ROOTFS/var"
	ln -s / "$ROOTFS/root"
	use_overlay_root
	run -0 inside --trust=unknown sh -c "$CHANGE; touch /var/tmp/made; touch /made 2>/dev/null; echo \$?"
	expect "${lines[*]} $(stat -c %u "$WORK/canary")$(ls "$WORK/canary")" "old new 1 0"
}

@test "the policy chooses the places, and a demotion shrinks them" {
	use_workdir
	add_python
	use_policy <<<'levels: {unknown: {scratch: [/etc/, /opt/new]}}'
	run -0 inside --trust=unknown sh -c 'for place in /etc /opt/new /tmp /job; do touch $place/x 2>/dev/null; echo $?; done'
	expect "${lines[*]}" "0 0 1 1"
	expect "$(inside --trust=unknown python3 -c "$HIGH_CODE; import os; print(os.statvfs('/opt/new').f_blocks)" | xargs)" "42 25600"
	for place in / relative /a/..; do
		use_policy <<<"levels: {unknown: {scratch: [$place]}}"
		run -1 inside --trust=unknown true
		output_has "give home, workdir or a directory below /"
	done
}

@test "a large working directory gives the user the files nearest its top, and the rest can be read" {
	use_workdir
	mkdir -p "$ROOTFS/job/modules/deep"
	(cd "$ROOTFS/job/modules/deep" && seq 10000 15100 | xargs touch)
	run -0 inside --trust=unknown stat -c %u file modules/deep/10000 modules/deep/15100
	expect "${lines[*]}" "1000 1000 0"
}

@test "a place that cannot have scratch space, and a mount that cannot be id-mapped, each get one line" {
	use_workdir
	mkdir "$WORK/on-ramfs"
	mount -t ramfs -o mode=755 ramfs "$WORK/on-ramfs"
	bind "$WORK/on-ramfs" /shared
	touch "$ROOTFS/run"
	run -0 inside --trust=unknown touch made
	expect "${#lines[@]}" 2
	output_has "the code cannot act as the owner of /shared"
	output_has "/run stays read-only"
}

@test "without the strict profile, which keeps out set-ID files, the user is no bind's owner" {
	mkdir -m 755 "$WORK/shared"
	bind "$WORK/shared" /shared
	use_policy <<<'levels: {loose: {extends: unknown, seccomp: default}}'
	expect "$(inside --trust=loose probe call mkdirat 0 /shared/new 0755)" EACCES
	expect "$(inside --trust=unknown probe call mkdirat 0 /shared/new 0755)" ok
}

@test "an interface that is attached after create serves the host, and takes the code nowhere" {
	set_command httpd -f -p 8000 -h /etc
	create --trust unknown
	ip link add outer type veth peer name inner netns "$(state_of pid)"
	ip address add 10.201.0.1/24 dev outer
	ip link set outer up
	nsenter -t "$(state_of pid)" -n sh -c 'ip address add 10.201.0.2/24 dev inner; ip link set inner up; ip route add default via 10.201.0.1'
	maisbx start "$ID"
	eventually curl --silent --fail --noproxy '*' http://10.201.0.2:8000/passwd
	expect "$(maisbx exec "$ID" ip -o link | wc -l)" 1
	expect_in "$(nsenter -t "$(pgrep -ox maisbx-porter)" -n ip route)" "default via 10.201.0.1 dev inner"
}

# bats test_tags=guest
@test "set-group-ID works on a directory however it is asked for, and on nothing else" {
	install -d -m 2775 "$WORK/source" "$WORK/source/inner" "$WORK/shared"
	touch "$WORK/source/inner/file"
	run -0 maisbx sandbox --ro "$WORK/source:/source" --rw "$WORK/shared:/shared" -c '
import errno, os, shutil, subprocess
shutil.copytree("/source", "copy")
shutil.copytree("/source", "/shared/copy")
subprocess.run(["cp", "-a", "/source", "other"], check=True)
print(*(oct(os.stat(path).st_mode & 0o7777) for path in ("copy/inner", "/shared/copy", "other/inner")))
os.symlink("/shared/copy/inner/file", "link")
directory, file = os.open("copy", os.O_RDONLY), os.open("link", os.O_RDONLY)
for path, mode, more in (
    (directory, 0o2700, {}), ("inner", 0o2750, {"dir_fd": directory}), ("../work/copy", 0o2700, {"follow_symlinks": False}),
    (file, 0o2755, {}), ("link", 0o2755, {}), ("copy", 0o6755, {}), ("missing", 0o2755, {}), ("/source", 0o2700, {}), ("/dev/shm", 0o2755, {}),
):
    try: os.chmod(path, mode, **more); print("ok", end=" ")
    except OSError as error: print(errno.errorcode[error.errno], end=" ")'
	expect "${lines[*]}" "0o2775 0o2775 0o2775 ok ok ok EPERM EPERM EPERM ENOENT EROFS EPERM "
	expect "$(find "$WORK/shared" -type f -perm /6000)" ""
}

@test "a write past the limit on a file is named, though Python survives the signal" {
	mkdir "$WORK/shared"
	use_policy <<<'levels: {unknown: {file_size: 1m}}'
	for code in 'open("/shared/f", "wb").write(bytes(2 << 20))' 'open("f", "wb").truncate(2 << 20)' \
		$'try: open("/shared/f", "wb").write(bytes(2 << 20))\nexcept OSError as error: print(error)'; do
		run maisbx sandbox --json --rw "$WORK/shared:/shared" -c "$code"
		json_is .denied '["limit:file_size"]'
	done
	run -0 maisbx sandbox --json --rw "$WORK/shared:/shared" -c 'open("/shared/f", "wb").write(bytes(1000))'
	json_is .denied '[]'
}

@test "a link in place of the image's /etc/group neither shows a volume's file nor makes one" {
	mkdir -m 755 "$WORK/shared" "$ROOTFS/store"
	echo canary >"$WORK/shared/private"
	chmod 600 "$WORK/shared/private" && chown 4321 "$WORK/shared/private"
	bind "$WORK/shared" /shared
	ln -s /shared/private "$ROOTFS/etc/group"
	run -1 inside --trust=unknown cat /shared/private
	output_has "Permission denied"
	ln -sf /shared/new/file "$ROOTFS/etc/group"
	inside --trust=unknown true
	expect "$(ls "$WORK/shared")" private
	touch "$ROOTFS/store/group" && ln -sf /store/group "$ROOTFS/etc/group"
	expect "$(inside --trust=unknown id -gn)" sandbox
}

@test "a set-ID program that is already in a mount of root's cannot be rewritten, and its neighbour can" {
	mkdir -p "$WORK/shared/deep"
	echo old | tee "$WORK"/shared/deep/{plain,setuid,setgid} >/dev/null
	chmod 4755 "$WORK/shared/deep/setuid" && chmod 2755 "$WORK/shared/deep/setgid"
	code='
import mmap
for name in "plain", "setuid", "setgid":
    try:
        with open("/shared/deep/" + name, "r+b") as file: mmap.mmap(file.fileno(), 0)[:3] = b"new"
    except OSError as error: print(error.strerror)'
	add_python
	bind "$WORK/shared/" /shared
	run -0 inside --trust=unknown python3 -c "$code"
	expect "${lines[*]}" "Read-only file system Read-only file system"
	run -0 maisbx sandbox --rw "$WORK/shared:/shared" -c "$code"
	expect "${lines[*]}" "Read-only file system Read-only file system"
	expect "$(cat "$WORK"/shared/deep/{plain,setuid,setgid} | xargs)" "new old old"
}

@test "allowed commands in the scratch space run, and cannot be replaced" {
	use_workdir
	mkdir -p "$ROOTFS/job/venv/bin"
	cp "$ROOTFS/bin/busybox" "$ROOTFS/job/echo" && cp "$ROOTFS/bin/busybox" "$ROOTFS/job/venv/bin/uname"
	edit_config '.process.env = ["PATH=/job/venv/bin:/bin"]'
	use_policy <<<'levels: {unknown: {allow_commands: [sh, uname, /job/echo]}}'
	run -0 inside --trust=unknown sh -c '/job/echo a; /job/venv/bin/uname; true >>echo; true >venv/bin/new; mv venv other; true >made'
	expect "${lines[*]::2}" "a Linux"
	expect "$(grep -c 'Read-only file system' <<<"$output") $(grep -c busy <<<"$output")" "2 1"
}

@test "code that is demoted as it starts loses the places that untrusted lacks" {
	use_workdir
	add_python
	use_policy <<<'levels: {untrusted: {scratch: [workdir]}}'
	code='import os; print(os.access("/tmp", os.W_OK), os.access(".", os.W_OK))'
	expect "$(inside --trust=unknown python3 -c "$code")" "True True"
	expect "$(inside --trust=unknown python3 -c "$HIGH_CODE; $code" | tail -n 1)" "False True"
}
