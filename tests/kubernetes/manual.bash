# The installation as docs/kubernetes.md gives it, with a registry on the loopback of whichever host we are on.
# shellcheck shell=bash

export IMAGE=localhost:5000/maisbx-installer:1

# install_step N: runs the page's Nth command, in the current directory. The node's name is `node`.
install_step() {
	local command
	command=$(sed -n 's/^\$ //p' "$TOP/docs/kubernetes.md" | sed -n "$1 { s/NODE/node/; p }" | grep .) && eval "$command"
}

start_registry() {
	jq -n --arg directory "$DISK/registry" '{version: "0.1", http: {addr: "127.0.0.1:5000"},
		storage: {filesystem: {rootdirectory: $directory}}}' >"$ENGINE/registry.yaml"
	start_daemon registry "$DISK/bin/docker-registry" serve "$ENGINE/registry.yaml"
	await_daemon registry curl --fail http://127.0.0.1:5000/v2/
}
