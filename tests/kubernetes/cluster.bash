# A cluster of one node, from the programs in $DISK. It trusts everyone, so it is only for a host with no network.
# shellcheck shell=bash

NODE_ADDRESS=192.0.2.1

start_control_plane() {
	export KUBECONFIG=$ENGINE/kubeconfig PATH=$DISK/bin:$PATH
	# Go's spinning threads and collections cost an emulated machine dearly.
	export GOMAXPROCS=1 GOGC=300
	ip address add $NODE_ADDRESS dev lo
	openssl ecparam -name prime256v1 -genkey -noout -out "$ENGINE/key.pem"
	openssl req -x509 -key "$ENGINE/key.pem" -subj /CN=tests -addext subjectAltName=IP:127.0.0.1 -out "$ENGINE/cert.pem"
	echo admin,admin,admin,system:masters >"$ENGINE/tokens"
	jq -n --arg cert "$ENGINE/cert.pem" '{apiVersion: "v1", kind: "Config", "current-context": "tests",
		clusters: [{name: "tests", cluster: {server: "https://127.0.0.1:6443", "certificate-authority": $cert}}],
		users: [{name: "admin", user: {token: "admin"}}],
		contexts: [{name: "tests", context: {cluster: "tests", user: "admin"}}]}' >"$KUBECONFIG"

	start_daemon etcd etcd --data-dir "$ENGINE/etcd" --election-timeout 5000 --heartbeat-interval 500 \
		--listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
	start_daemon api kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 \
		--advertise-address $NODE_ADDRESS --service-cluster-ip-range 198.51.100.0/24 --allow-privileged \
		--tls-cert-file "$ENGINE/cert.pem" --tls-private-key-file "$ENGINE/key.pem" --token-auth-file "$ENGINE/tokens" \
		--service-account-issuer tests --service-account-{signing-,}key-file="$ENGINE/key.pem" \
		--kubelet-preferred-address-types InternalIP --enable-priority-and-fairness=false --watch-cache=false \
		--request-timeout 5m --disable-admission-plugins ValidatingAdmissionPolicy,MutatingAdmissionPolicy
	await api api /readyz
	start_daemon controllers kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 \
		--root-ca-file "$ENGINE/cert.pem" --node-monitor-grace-period 10m \
		--controllers job,daemonset,nodelifecycle,serviceaccount,root-ca-cert-publisher
	start_daemon scheduler kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0
	await controllers api /api/v1/namespaces/default/serviceaccounts/default
}

start_node() {
	ln -s "$DISK/cni" /usr/lib/cni
	configure_containerd
	systemctl start containerd
	import_pod_images
	jq -n '{apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration", cgroupDriver: "systemd",
		failSwapOn: false, resolvConf: "", makeIPTablesUtilChains: false, runtimeRequestTimeout: "10m",
		authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}, authorization: {mode: "AlwaysAllow"}}' >"$ENGINE/kubelet.json"
	start_daemon kubelet kubelet --kubeconfig "$KUBECONFIG" --config "$ENGINE/kubelet.json" \
		--hostname-override node --node-ip $NODE_ADDRESS --housekeeping-interval 5m
	await kubelet holds /api/v1/nodes/node 'any(.status.conditions[]; .type == "Ready" and .status == "True")'
}

# api PATH [CURL FLAG...]. Emulated, kubectl is too slow to poll with.
api() {
	curl --silent --show-error --fail-with-body --cacert "$ENGINE/cert.pem" --oauth2-bearer admin \
		"https://127.0.0.1:6443$1" "${@:2}"
}

post() { api "$1?fieldValidation=Strict" --header "Content-Type: application/yaml" --data-binary "@$2" | jq -r ".message // .kind"; }
holds() { api "$1" | jq -en "input | $2"; }

# await DAEMON COMMAND...: on giving up, shows that daemon's log and the cluster's events.
await() {
	local deadline=$((SECONDS + 600))
	until "${@:2}" >/dev/null 2>&1; do
		if ((SECONDS > deadline)); then
			tail -n 30 "$ENGINE/$1.log"
			api /api/v1/events | jq -r '.items[] | "\(.involvedObject.name): \(.message)"'
			tail -n 30 /var/log/pods/*/*/*.log
			return 1
		fi
		sleep 5
	done
	echo "# after $SECONDS s: ${*:2:2}" >&3
}
