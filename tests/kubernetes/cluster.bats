#!/usr/bin/env bats
# maisbx under a real API server and kubelet, installed as docs/kubernetes.md says. tests/kubernetes/run starts this.

load ../lib/helpers
load ../engines/lib
load cluster
load manual

# shellcheck disable=SC2034 # bats reads it.
BATS_TEST_TIMEOUT=1200
PODS=/api/v1/namespaces/default/pods

setup_file() {
	[[ $MAISBX_TEST_HOST == guest ]]
	export ENGINE=$BATS_FILE_TMPDIR
	# The guest's own policy only tunes the scan. It is added to the one that gets installed.
	mv /etc/maisbx/policy.yaml "$ENGINE"
	start_registry
	start_control_plane
	start_node
}

# The guest ends with this file, so nothing needs a clean end.
teardown_file() { cat "$ENGINE"/*.pid | xargs kill -KILL; }
setup() { :; }
teardown() { :; }

# job NAME COMMAND...: waits for its end, and leaves its pod in $POD. The pod has the node's Python.
job() {
	jq -n --arg name "$1" --argjson command "$(as_json_array "${@:2}")" \
		--argjson directories "$(as_json_array "${HOST_DIRECTORIES[@]}")" '
		{apiVersion: "batch/v1", kind: "Job", metadata: {$name}, spec: {backoffLimit: 0, template: {spec: {
			runtimeClassName: "maisbx", restartPolicy: "Never",
			volumes: $directories | map({name: .[1:], hostPath: {path: .}}),
			containers: [{name: "code", image: "localhost/box", imagePullPolicy: "Never", $command,
				volumeMounts: $directories | map({name: .[1:], mountPath: ., readOnly: true})}]}}}}' |
		post /apis/batch/v1/namespaces/default/jobs -
	await kubelet holds "/apis/batch/v1/namespaces/default/jobs/$1" '.status.succeeded or .status.failed'
	POD=$(api "$PODS?labelSelector=job-name=$1" | jq .items[0])
	pod .status.containerStatuses
}

pod() { jq -r "$1" <<<"$POD"; }

@test "after the manual's commands, the DaemonSet installs maisbx on the labelled node" {
	cd "$DISK"
	install_step 5
	install_step 6
	await kubelet holds /apis/apps/v1/namespaces/kube-system/daemonsets/maisbx-installer '.status.numberReady == 1'
	grep -F 'BinaryName = "/usr/local/bin/maisbx"' /etc/containerd/config.toml
	cat "$ENGINE/policy.yaml" >>/etc/maisbx/policy.yaml
}

@test "a Job with the runtime class runs confined, and is recorded on its node" {
	job confined python3 -c 'import os, socket; print(os.getuid(), os.access("/etc", os.W_OK), socket.if_nameindex())'
	expect "$(pod .status.phase) $(api "$PODS/$(pod .metadata.name)/log")" "Succeeded 1000 False [(1, 'lo')]"
	id=$(pod '.status.containerStatuses[0].containerID | ltrimstr("containerd://")')
	run -0 /usr/local/bin/maisbx audit log
	output_has "$id decision create allowed trust=unknown"
	# On this kernel containerd may collect the exit status first.
	[[ $output == *"$id outcome ok"* || $output == *"$id outcome unknown"* ]]
	/usr/local/bin/maisbx audit verify
}

@test "the kubelet's probe reaches a server in a confined pod" {
	jq -n '{apiVersion: "v1", kind: "Pod", metadata: {name: "probed"}, spec: {runtimeClassName: "maisbx", containers: [{
		name: "server", image: "localhost/box", imagePullPolicy: "Never",
		command: ["httpd", "-f", "-p", "8000", "-h", "/etc"],
		readinessProbe: {httpGet: {path: "/passwd", port: 8000}, periodSeconds: 2, timeoutSeconds: 30}}]}}' | post $PODS -
	await kubelet holds $PODS/probed '.status.containerStatuses[0].ready'
	run -0 /usr/local/bin/maisbx audit log
	output_has 'allowed trust=unknown verdict=none ["httpd"'
}

@test "the API server takes the manual's Job" {
	expect "$(example docs/kubernetes.md yaml | api '/apis/batch/v1/namespaces/default/jobs?dryRun=All&fieldValidation=Strict' \
		--header "Content-Type: application/yaml" --data-binary @- | jq -r .spec.template.spec.runtimeClassName)" maisbx
}

@test "a Job whose code is blocked fails, with the finding in its pod's status" {
	job blocked python3 -c "$BLOCKED_CODE"
	expect_in "$(pod '.status.containerStatuses[0].state.terminated | "\(.reason) \(.message)"')" maisbx.python.decode-and-run
}
