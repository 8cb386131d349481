# Real engines for a test file, each with its own directories under $ENGINE. Load it after lib/helpers.
#
# Call start_X in setup_file and stop_X in teardown_file. Each engine then has the image `box`: BusyBox and the probe.
# shellcheck shell=bash disable=SC2034 # The tests use these variables.

# Here, since bats runs a teardown even after a failed setup, and these remove files under /etc.
require_test_host || exit

CGROUP_DRIVER=$([[ $MAISBX_TEST_HOST == guest ]] && echo systemd || echo cgroupfs)

# Flags for `docker run` and `podman run` that lend a container the host's Python.
HOST_PYTHON=() HOST_DIRECTORIES=()
for directory in /usr /lib /lib64; do
	[[ -d $directory ]] || continue
	HOST_DIRECTORIES+=("$directory")
	HOST_PYTHON+=(--volume "$directory:$directory:ro")
done

# image_archive NAME ROOTFS [COMMAND...]: prints an archive that every engine can load. It takes $WORKDIR too.
image_archive() {
	local name=$1 rootfs=$2 parts digest
	shift 2
	parts=$(mktemp -d)
	tar -C "$rootfs" -cf "$parts/layer.tar" .
	digest=$(sha256sum <"$parts/layer.tar")
	jq -n --arg digest "sha256:${digest%% *}" --arg architecture "$(dpkg --print-architecture)" \
		--argjson command "$(as_json_array "$@")" '{$architecture, os: "linux", history: [{}],
		config: {Env: ["PATH=/usr/bin:/bin"], Cmd: $command, WorkingDir: (env.WORKDIR // "")}, rootfs: {type: "layers", diff_ids: [$digest]}}' >"$parts/image.json"
	jq -n --arg name "$name" '[{Config: "image.json", RepoTags: ["\($name):latest"], Layers: ["layer.tar"]}]' >"$parts/manifest.json"
	tar -C "$parts" -c manifest.json image.json layer.tar
	rm -r "$parts"
}

# Debian's Python and the libraries that it loads, in the BusyBox root.
make_python_root() {
	local python library
	python=$(realpath /usr/bin/python3) library=/usr/lib/${python##*/}
	make_rootfs "$1"
	{
		printf '%s\n' "$python" "$library" /usr/share/python-wheels
		ldd "$python" "$library"/lib-dynload/*.so | awk '/\(0x/ { print $(NF - 1) }' | grep ^/ | sort -u
	} | tar -c --dereference --hard-dereference --exclude="$library/test" --exclude="$library/config-*" -T - 2>/dev/null |
		tar -C "$1" -x
	ln -s "${python##*/}" "$1/usr/bin/python"
}

# box_archive NAME [COMMAND...]
box_archive() {
	[[ -d $ENGINE/image ]] || make_rootfs "$ENGINE/image"
	image_archive "$1" "$ENGINE/image" "${@:2}"
}

prepare_engine() {
	export ENGINE=$BATS_FILE_TMPDIR
	# Engines write to these whatever their settings are.
	hide /opt /var/lib
}

hide() {
	local directory
	for directory; do
		if [[ -d $directory && $TOP != "$directory"/* ]]; then mount -t tmpfs -o mode=755 hidden "$directory"; fi
	done
}

# For a file whose tests install policies of their own.
hide_policy() {
	mkdir -p /etc/maisbx
	hide /etc/maisbx
}

clean_up_engine() {
	unmount_below "$ENGINE"
	findmnt -rn -S hidden -o TARGET | xargs -r umount --lazy
}

# start_daemon NAME COMMAND...: its output goes to $ENGINE/NAME.log.
start_daemon() {
	"${@:2}" </dev/null >"$ENGINE/$1.log" 2>&1 3>&- &
	echo $! >"$ENGINE/$1.pid"
}

# await_daemon NAME COMMAND...: waits until the command succeeds.
await_daemon() { eventually "${@:2}" || ! tail "$ENGINE/$1.log"; }

has_ended() { [[ $(ps -o state= -p "$1") == @(|Z) ]]; }

stop_daemon() {
	local pid
	pid=$(<"$ENGINE/$1.pid")
	kill "$pid"
	eventually has_ended "$pid"
}

# start_docker [JQ FILTER for daemon.json]
#
# The runtimes are `maisbx`, at the level oci, and `maisbx-unknown`. Both record in $ENGINE/audit.
# In the filter, `runtime(["--flag", ...])` makes another.
start_docker() {
	prepare_engine
	jq -n --arg audit "$ENGINE/audit" --arg path "$MAISBX" '
		def runtime($flags): {$path, runtimeArgs: (["--audit-dir", $audit] + $flags)};
		{runtimes: {maisbx: runtime([]), "maisbx-unknown": runtime(["--trust", "unknown"])}} | '"${1:-.}" >"$ENGINE/daemon.json"
	start_dockerd --config-file "$ENGINE/daemon.json"
}

start_dockerd() {
	export DOCKER_HOST=unix://$ENGINE/docker.sock DOCKER_CONFIG=$ENGINE/client
	start_daemon docker dockerd --host "$DOCKER_HOST" --data-root "$ENGINE/docker" --exec-root /run/docker-test \
		--pidfile "$ENGINE/dockerd.pid" --iptables=false --ip-masq=false --exec-opt "native.cgroupdriver=$CGROUP_DRIVER" "$@"
	await_daemon docker docker info
	box_archive box | docker load --quiet
}

remove_docker_containers() { docker ps -aq | xargs -r docker rm --force; }

stop_docker() {
	stop_daemon docker
	clean_up_engine
}

PODMAN_SETTINGS=/etc/containers/containers.conf.d

# Rootful Podman. Its runtime is $PROGRAM, by default $MAISBX; $ENGINE has links named for the levels.
# It records in the default directory, which is private to the test file.
start_podman() {
	local level
	prepare_engine
	export PODMAN_IGNORE_CGROUPSV1_WARNING=1
	# Its clean-up unmounts from another mount namespace.
	mount --make-shared "$TMPDIR"
	mkdir -p "$PODMAN_SETTINGS"
	podman_settings >"$PODMAN_SETTINGS/10-tests.conf"
	for level in untrusted unknown trusted; do ln -s "$MAISBX" "$ENGINE/maisbx-$level"; done
	box_archive box | podman load --quiet
}

# The limits are no higher than ours, which we may lack the privilege to raise.
podman_settings() {
	cat <<-CONF
		[containers]
		netns = "none"
		default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
		[engine]
		cgroup_manager = "$CGROUP_DRIVER"
		events_logger = "none"
	CONF
}

podman() { command podman --root "$ENGINE/podman" --storage-driver vfs --runtime "${PROGRAM:-$MAISBX}" "$@"; }
remove_podman_containers() { podman pod rm --all --force --time 0 && podman rm --all --force --time 0; }

# Both of these serve rootful and rootless Podman, whichever `podman` is.
check_podman_pod() {
	podman pod create --name both --network none
	podman run -d --pod both box sh -c 'echo served >/tmp/index.html; exec httpd -f -h /tmp -p 8080'
	run -0 podman run --pod both box sh -c 'until wget -qO - http://127.0.0.1:8080/ 2>/dev/null; do sleep 0.1; done; hostname'
	output_is $'served\nboth'
}

# check_podman_build DIRECTORY
check_podman_build() {
	printf '%s\n' 'FROM box' 'RUN id -u >/made' 'USER 7' 'RUN id -u >/tmp/made' >"$1/Containerfile"
	podman build --network none --tag built "$1"
	run -0 podman run --rm built cat /made /tmp/made
	output_is $'0\n7'
	printf '%s\n' 'FROM box' 'RUN exit 3' >"$1/Containerfile"
	run -3 podman build --network none "$1"
}

stop_podman() {
	rm -r "$PODMAN_SETTINGS"
	clean_up_engine
}

# Settings for containerd's CRI plugin, in which maisbx is yet to be registered. Pods get a bridge.
configure_containerd() {
	export CONTAINERD_NAMESPACE=k8s.io CONTAINER_RUNTIME_ENDPOINT=unix:///run/containerd/containerd.sock
	export CONTAINERD_SUPPRESS_DEPRECATION_WARNINGS=1
	mkdir -p /etc/containerd "$ENGINE/cni"
	jq -n '{cniVersion: "1.0.0", name: "pods", plugins: [{type: "bridge", bridge: "pods", isGateway: true,
		ipam: {type: "host-local", subnet: "10.88.0.0/24"}}]}' >"$ENGINE/cni/pods.conflist"
	cat >/etc/containerd/config.toml <<-TOML
		version = 2
		[plugins."io.containerd.grpc.v1.cri"]
		sandbox_image = "localhost/pause:latest"
		restrict_oom_score_adj = true
		cni = { bin_dir = "/usr/lib/cni", conf_dir = "$ENGINE/cni" }
	TOML
	[[ $CGROUP_DRIVER == cgroupfs ]] || cat >>/etc/containerd/config.toml <<-TOML
		[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
		runtime_type = "io.containerd.runc.v2"
		options = { SystemdCgroup = true }
	TOML
}

import_pod_images() {
	box_archive localhost/box | ctr images import -
	box_archive localhost/pause sleep 2147483647 | ctr images import -
}

# Gives containers no more than `timeout` at the level unknown, which becomes the default.
use_timeout() {
	echo "{version: 1, default_level: unknown, levels: {unknown: {timeout: $1}}}" >/etc/maisbx/policy.yaml
}
