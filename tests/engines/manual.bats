#!/usr/bin/env bats
# The manual's ways from a checkout to a running engine, read from its pages.

load ../lib/helpers
load lib

# The examples' IMAGE.
python_archive() {
	local root=$ENGINE/python
	[[ -d $root ]] || make_python_root "$root"
	cat >"$root/job.py" <<-'PYTHON'
		import os, tempfile
		tempfile.mkstemp()
		open("result", "w").close()
		print("uid", os.getuid(), "changes the image:", os.access("/etc", os.W_OK))
	PYTHON
	image_archive python "$root"
}

as_written() { sed 's/sudo //; s/IMAGE/python/'; }

setup() {
	[[ $BUILD != /usr/local/* ]] || skip "the checkout is in the directory that these tests cover"
	unset -f maisbx
	prepare_engine
	cover /usr/local "$BATS_TEST_TMPDIR"
	cd "$BUILD" || return
}

teardown() {
	[[ -z ${CLEAN_UP:-} ]] || $CLEAN_UP
	rm -rf /etc/docker /etc/maisbx
	[[ $BUILD == /usr/local/* ]] || umount --lazy /usr/local
}

@test "the README's commands install maisbx, register it with Docker and run a job in a sandbox" {
	mapfile -t commands < <(example README.md sh | as_written)
	expect "${#commands[@]}" 3
	eval "${commands[0]}" >/dev/null
	eval "${commands[1]}"
	start_dockerd --config-file /etc/docker/daemon.json
	CLEAN_UP=stop_docker
	python_archive | docker load --quiet
	run -0 eval "${commands[2]}"
	output_is "uid 1000 changes the image: False"
}

@test "the example of a level's link runs a job under Podman at that level" {
	make install >/dev/null
	start_podman
	CLEAN_UP=stop_podman
	podman() { command podman --root "$ENGINE/podman" --storage-driver vfs "$@"; }
	python_archive | podman load --quiet
	run -0 eval "$(sed -n 's/^\$ \(sudo podman .*\)/\1/p' "$TOP/docs/engines.md" | as_written)"
	output_is "uid 0 changes the image: False"
	podman rm --all
	run -0 /usr/local/bin/maisbx audit log
	output_has "trust=trusted verdict=low"
}
