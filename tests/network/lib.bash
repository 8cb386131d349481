# The servers of servers.py, on a throwaway host whose resolver and trust store then know only them.
# Load it after lib/helpers. Call start_servers in setup_file, and stop_servers in teardown_file.
# shellcheck shell=bash disable=SC2034 # The tests use these variables.

# Every name of the tests is at this address. As it is a loopback one, it must be listed too.
WEB=127.0.0.2
SYSTEM_CERTIFICATES=/etc/ssl/certs/ca-certificates.crt

make_certificates() {
	local request=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2)
	"${request[@]}" -subj /CN=tests -addext keyUsage=keyCertSign -keyout "$NET/ca.key" -out "$NET/ca.pem"
	"${request[@]}" -subj /CN=web -CA "$NET/ca.pem" -CAkey "$NET/ca.key" -keyout "$NET/key.pem" -out "$NET/certificate.pem" \
		-addext basicConstraints=CA:FALSE \
		-addext "subjectAltName=DNS:good.test,DNS:other.test,DNS:api.test,DNS:*.wild.test,DNS:far.example,DNS:api.anthropic.com,DNS:api.openai.com,IP:$WEB"
	cat "$NET/key.pem" "$NET/certificate.pem" >"$NET/server.pem"
}

start_servers() {
	require_test_host
	export NET=$TMPDIR/network
	# Nothing of the machine's own settings may lead a client elsewhere.
	unset {http,https,no,all}_proxy {HTTP,HTTPS,NO,ALL}_PROXY SSL_CERT_{FILE,DIR} "${!PIP_@}" "${!NPM_CONFIG_@}" "${!npm_config_@}"
	mkdir -p "$NET/www"
	make_certificates 2>"$NET/errors" || ! cat "$NET/errors"
	echo 'nameserver 127.0.0.1' >"$NET/resolv.conf"
	mount --bind "$NET/resolv.conf" /etc/resolv.conf
	[[ -e $SYSTEM_CERTIFICATES ]] || install -D /dev/null $SYSTEM_CERTIFICATES
	mount --bind "$NET/ca.pem" $SYSTEM_CERTIFICATES
	/usr/bin/python3 "$TOP/tests/network/servers.py" "$NET" </dev/null >"$NET/errors" 2>&1 3>&- &
	echo $! >"$NET/pid"
	eventually test -e "$NET/ready" || ! cat "$NET/errors"
}

stop_servers() {
	kill "$(<"$NET/pid")"
	umount --lazy /etc/resolv.conf $SYSTEM_CERTIFICATES
	rm -rf "$NET"
}

# What the servers saw since forget_traffic.
forget_traffic() { : >"$NET/log"; }
servers_saw() { expect_in "$(<"$NET/log")" "$1"; }
servers_never_saw() { output=$(<"$NET/log") output_lacks "$1"; }

# allowing 'ENTRY...' [OPTION...] -- COMMAND...
allowing() {
	local entry entries flags=()
	read -ra entries <<<"$1"
	for entry in "${entries[@]}"; do flags+=(--allow "$entry"); done
	maisbx sandbox "${flags[@]}" "${@:2}"
}

CURL=(curl --silent --show-error --max-time 100)
# As a client that knows nothing of proxies.
CURL_DIRECT=("${CURL[@]}" --noproxy '*')

egress_records() { records "select(.event == \"egress\") | $1"; }
