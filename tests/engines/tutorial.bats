#!/usr/bin/env bats
# The tutorial, the page on images and the upgrade note, as written, under Docker as `maisbx setup` leaves it.
# shellcheck disable=SC2016

load ../lib/helpers
load ../integration/manual-tools/lib
load ../network/lib
load lib

IMAGE=python:3.13-slim

# There is no registry here, so Debian's Python and shell take the place of the official image.
load_image() {
	local root=$ENGINE/python
	make_python_root "$root"
	mkdir -p "$root"/{root,usr/local}
	cp --remove-destination /bin/dash "$root/bin/sh"
	image_archive python "$root" | docker load --quiet
	docker tag python $IMAGE
}

# The tutorial's package, on an index of our own that the host's pip is set to use.
publish_package() {
	local info=humanize-4.9.0.dist-info
	cd "$NET/www" || return
	mkdir -p $info simple/humanize
	echo '__version__ = "4.9.0"' >humanize.py
	printf 'Metadata-Version: 2.1\nName: humanize\nVersion: 4.9.0\n' >$info/METADATA
	printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >$info/WHEEL
	: >$info/RECORD
	/usr/bin/python3 -m zipfile -c simple/humanize/humanize-4.9.0-py3-none-any.whl humanize.py $info
	export PIP_CONFIG_FILE=$NET/pip.conf PATH=/usr/bin:$PATH
	printf '[global]\nindex-url = https://good.test/simple\nextra-index-url =\nfind-links =\n' >"$PIP_CONFIG_FILE"
}

setup_file() {
	prepare_engine
	start_servers
	publish_package
	mkdir -p /etc/docker
	echo '{}' >"$ENGINE/daemon.json"
	ln -s "$ENGINE/daemon.json" "$ENGINE/settings.json"
	start_dockerd --config-file "$ENGINE/settings.json"
	load_image
	# The daemon could not have started on a file that is not there yet.
	ln -sf /etc/docker/daemon.json "$ENGINE/settings.json"
}

teardown_file() {
	stop_docker
	stop_servers
	rm -rf /etc/docker
}

setup() { cd "$BATS_TEST_TMPDIR" || return; }

teardown() {
	remove_docker_containers
	rm -rf /etc/docker/* /etc/maisbx /var/lib/maisbx
}

# Our index is at a loopback address, which must be allowed too, as the tutorial says.
maisbx() { if [[ $* == *"--allow pip"* ]]; then "$MAISBX" --allow "$WEB" "$@"; else "$MAISBX" "$@"; fi; }

has_maisbx() { docker info --format '{{json .Runtimes}}' | jq -e .maisbx; }

systemctl() {
	expect "$*" "reload docker"
	kill -HUP "$(<"$ENGINE/docker.pid")"
	eventually has_maisbx
}

register() { maisbx setup docker && systemctl reload docker; }

@test "the tutorial's commands print what it shows, and the plot is a picture" {
	example docs/tutorial.md python >plot.py
	follow docs/tutorial.md
	expect "$(head -c 4 results/squares.png | tail -c 3)" PNG
}

@test "the commands of the page on images print what it shows" {
	register
	follow docs/images.md
}

# One word for each default that the upgrade note's lines bring back.
behaviour() {
	local level
	for level in untrusted unknown trusted; do
		docker run --rm --runtime=maisbx-$level --workdir /job $IMAGE sh -c '
			touch new && if touch /tmp/new; then echo scratch; else echo workdir; fi' 2>/dev/null
	done
	docker run --rm --runtime=maisbx-trusted --workdir /job --env KG_AUTH_TOKEN=short $IMAGE sh -c '
		touch new; if chown 7 new; then echo capable; else echo powerless; fi
		if [ $KG_AUTH_TOKEN = short ]; then echo kept; else echo withheld; fi' 2>/dev/null
	docker run --detach --name web --runtime=maisbx --publish 127.0.0.1:8000:8000 $IMAGE httpd -f -p 8000 -h /etc >/dev/null
	eventually docker exec web wget -qO - http://127.0.0.1:8000/passwd
	if curl --silent --fail --output page http://127.0.0.1:8000/passwd; then echo open; else echo closed; fi
	remove_docker_containers >/dev/null
	if grep -q ^scan: "$1"; then sed 's/^scan:/&\n  timeout: 1ms/' "$1"; else echo 'scan: {timeout: 1ms}'; fi >hasty.yaml
	maisbx sandbox --policy hasty.yaml --json -c 'print("never scanned")' | jq -r .status
}

@test "the upgrade note's policy lines bring back each old default" {
	register
	expect "$(behaviour /etc/maisbx/policy.yaml | xargs)" "scratch scratch scratch capable kept open blocked"
	example docs/upgrading.md yaml >>/etc/maisbx/policy.yaml
	expect "$(behaviour /etc/maisbx/policy.yaml | xargs)" "workdir workdir workdir powerless withheld closed ok"
}
