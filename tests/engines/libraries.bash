# A Docker that the agent libraries accept, and stand-ins for the images that they would pull. Load it after lib.
# shellcheck shell=bash

# The host's end of Docker's bridge. The images' pip looks for packages here, and nowhere else.
BRIDGE=172.30.0.1
INDEX_PORT=3141

# The runtimes are those of `maisbx setup docker`, and the default level is unknown.
start_docker_for_libraries() {
	LIBRARIES=$("$TOP/tests/workloads/install-libraries")
	export LIBRARIES PATH=$LIBRARIES/docker:$PATH HOME=$BATS_FILE_TMPDIR/home XDG_DATA_HOME='' XDG_CACHE_HOME=''
	export HF_HUB_OFFLINE=1 HF_HUB_DISABLE_TELEMETRY=1 no_proxy='*'
	prepare_engine
	hide_policy
	mkdir -p "$HOME" "$ENGINE/client"
	jq -n --arg bip $BRIDGE/24 '{$bip}' >"$ENGINE/daemon.json"
	"$MAISBX" setup docker --config "$ENGINE/daemon.json"
	ln -s "$LIBRARIES/docker/cli-plugins" "$ENGINE/client"
	start_dockerd --config-file "$ENGINE/daemon.json"
	start_daemon index /usr/bin/python3 -m http.server --bind $BRIDGE --directory "$LIBRARIES/wheels" $INDEX_PORT
	make_images
}

stop_docker_for_libraries() {
	stop_daemon index
	stop_docker
}

default_runtime_is() { [[ $(docker info --format '{{.DefaultRuntime}}') == "$1" ]]; }

use_default_runtime() {
	jq --arg name "$1" '."default-runtime" = $name' "$ENGINE/daemon.json" >"$ENGINE/edited.json"
	mv "$ENGINE/edited.json" "$ENGINE/daemon.json"
	kill -HUP "$(<"$ENGINE/docker.pid")"
	eventually default_runtime_is "$1"
}

# build NAME [LINE...]: an image of those lines on top of Python's.
build() { printf '%s\n' 'FROM python' "${@:2}" | docker build --quiet --tag "$1" --file - "$TOP/tests/engines/agents"; }

# Each has the name, variables, command and working directory of the image that it stands for.
make_images() {
	local name
	docker import --change 'CMD ["python3"]' --change "ENV LANG=C.UTF-8
		ENV PATH=/usr/local/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
		ENV GPG_KEY=7169605F62C751356D054A26A821E680E5FA6305 PYTHON_VERSION=3.13.5
		ENV PYTHON_SHA256=93e583f243454e6e9e4588ca2c2662206ad961659863277afcdb96801647d640
		ENV PIP_NO_INDEX=1 PIP_FIND_LINKS=http://$BRIDGE:$INDEX_PORT/ PIP_TRUSTED_HOST=$BRIDGE" \
		"$LIBRARIES/root.tar" python
	for name in 3-slim 3.11 3.12-bullseye 3.12-bookworm; do docker tag python python:$name; done
	build ghcr.io/vndee/sandbox-python-311-bullseye \
		'RUN mkdir /tmp/sandbox_output /tmp/sandbox_plots /tmp/pip_cache' 'WORKDIR /sandbox'
}
