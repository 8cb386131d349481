#!/usr/bin/env bats
# Credentials that the code can use and cannot read.
# shellcheck disable=SC2016,SC2030,SC2031

load ../lib/helpers
load ../hosts/user
load ../network/lib

setup_file() { start_servers; }
teardown_file() { stop_servers; }

# It has no well-known shape, so only the gate can be what masks it.
SECRET='plum/and+quince=4711'
BASE=http://127.77.1.1:3128/v1

# credential KEYS: an entry named `api`, with these keys as well.
credential() {
	echo "$SECRET" >"$WORK/secret"
	forget_traffic
	use_policy <<<"credentials: [{name: api, upstream: '${UPSTREAM:-https://api.test/v1/}', $1}]"
}
file_credential() { credential "file: $WORK/secret, levels: [unknown]${1:+, $1}"; }
call() { maisbx sandbox -- "${CURL[@]}" "$@"; }
# credentials_in COUNT ARGUMENT...: the sandbox runs, and has that many.
credentials_in() {
	run -0 maisbx "${@:2}" -- env
	expect "$(grep -c '^API_BASE_URL=' <<<"$output")" "$1"
}

# bats test_tags=guest
@test "the code gets a base URL and a placeholder, and the upstream gets the secret" {
	file_credential
	run -0 maisbx sandbox -- env
	output_has "API_BASE_URL=$BASE"$'\n'
	output_has API_API_KEY=maisbx-placeholder
	run -0 call -H 'Authorization: Bearer maisbx-placeholder' $BASE/hello
	output_is "hello from api.test"
	servers_saw "tls api.test"
	servers_saw "api.test /v1/hello Bearer $SECRET"
	expect "$(egress_records 'select(.action == "connect") | [.host, .port, .credential]')" '["api.test",443,"api"]'
}

@test "the header, its prefix and the variables can be chosen, and the secret can be in a variable" {
	credential 'env: KEPT_OUTSIDE, header: x-api-key, prefix: "k=", levels: [unknown], url_variable: URL, key_variable: KEY'
	export KEPT_OUTSIDE=$SECRET
	run -0 call -H 'X-API-Key: mine' $BASE/hello --next "${CURL[@]:1}" --noproxy '' $BASE/hello \
		--next "${CURL[@]:1}" --noproxy '' --proxytunnel $BASE/hello
	expect "$(grep -cF "/v1/hello k=$SECRET" "$NET/log")" 3
	run maisbx sandbox --env KEPT_OUTSIDE -- grep -a -h '' /proc/{1,self}/{environ,cmdline}
	output_has "URL=$BASE"
	output_has KEPT_OUTSIDE=maisbx-placeholder
	output_lacks quince
}

@test "a secret's variable is withheld also where the credential is not given" {
	credential 'env: KEPT_OUTSIDE, levels: [unknown]'
	export KEPT_OUTSIDE=$SECRET
	run -0 maisbx sandbox --env KEPT_OUTSIDE --json -c "$HIGH_CODE"$'\nimport os; print(os.environ["KEPT_OUTSIDE"])'
	json_is '[.trust, .stdout]' '["untrusted","42\nmaisbx-placeholder\n"]'
	start_idle --trust trusted
	run -0 maisbx exec --env "KEPT_OUTSIDE=$SECRET" "$ID" env
	output_has KEPT_OUTSIDE=maisbx-placeholder
}

@test "a command is run once for the secret's lifetime, and again after it" {
	printf '#!/bin/sh\necho >>%s/runs\necho "$1-number-$(wc -l <%s/runs)"\n' "$WORK" "$WORK" >"$WORK/vault"
	chmod +x "$WORK/vault"
	PATH=$WORK:$PATH
	credential 'command: [vault, token], levels: [unknown]'
	call -H 'Connection: close' "$BASE/hello?[1-3]"
	expect "$(grep -o 'Bearer.*' "$NET/log" | xargs)" "Bearer token-number-1 Bearer token-number-1 Bearer token-number-1"
	credential 'command: [vault, token], levels: [unknown], lifetime: 100ms'
	start_idle --trust unknown
	maisbx exec "$ID" wget -q -O - $BASE/hello
	sleep 0.2
	maisbx exec "$ID" wget -q -O - $BASE/hello
	expect "$(grep -o 'Bearer.*' "$NET/log" | xargs)" "Bearer token-number-2 Bearer token-number-3"
}

@test "a secret that the upstream echoes is masked in each form, in headers and across chunks" {
	file_credential
	run -0 call --include --compressed --range 0-9 $BASE/{echo,drip}
	output_has "X-Echo: Bearer [REDACTED]"
	output_has "Accept-Encoding: identity"
	expect "${lines[-1]}" "Bearer [REDACTED]"
	expect "$(grep -c REDACTED <<<"$output")" 9
	output_lacks quince
	output_lacks Range
	output_lacks Set-Cookie
	run -1 grep -r quince "$AUDIT" "$STATE"
	# The control: without the gate, the same page gives it away.
	run -0 "${CURL[@]}" -H "Authorization: Bearer $SECRET" https://api.test/echo
	output_has quince
}

@test "a compressed reply and a TRACE are refused, as they could hide the secret" {
	file_credential
	run -0 call $BASE/zipped
	output_has "is compressed, so it cannot be checked"
	run -0 call -X TRACE $BASE/hello
	output_has "TRACE is not passed on"
}

@test "a redirect never takes the secret to another host, and one within the upstream works" {
	file_credential
	run -0 allowing "other.test $WEB" -- "${CURL[@]}" --location-trusted --include "$BASE/redirect?https://other.test/hello?KEY"
	output_has "hello from other.test"
	output_lacks quince
	servers_saw "other.test /hello?Bearer%20[REDACTED] none"
	run -0 call --location "$BASE/redirect?https://api.test/v1/hello"
	output_is "hello from api.test"
}

@test "the secret goes to that upstream and path only" {
	file_credential
	run -0 call --path-as-is ${BASE%/v1}/{hello,v11/hello,v1/../hello,v1/%2e%2E/hello}
	expect "$(grep -c '^maisbx: the credential api is only for paths below /v1/' <<<"$output")" 4
	run -0 call -H 'Host: other.test' $BASE/hello
	output_has "the HTTP Host is other.test"
	run -56 call https://api.test/v1/hello
	servers_never_saw web
	run -0 allowing "api.test $WEB" -- "${CURL[@]}" http://api.test/v1/hello
	servers_never_saw quince
}

@test "an upstream that cannot prove its name gets nothing" {
	UPSTREAM=https://unlisted.test/v1 file_credential
	run -0 call $BASE/hello
	output_has "TLS with unlisted.test: hostname mismatch"
	servers_never_saw web
	openssl req -x509 -newkey ed25519 -nodes -subj /CN=another -keyout /dev/null -out "$WORK/another.pem"
	file_credential "ca_file: $WORK/another.pem"
	run -0 call $BASE/hello
	output_has "TLS with api.test: "
	servers_never_saw web
	UPSTREAM=https://$WEB/v1 file_credential "ca_file: $NET/ca.pem"
	run -0 call $BASE/hello
	output_is "hello from $WEB"
}

@test "a reply is streamed as it comes, and what is not the secret is left as it is" {
	file_credential
	call --no-buffer $BASE/events >"$WORK/events" 3>&- &
	eventually grep first "$WORK/events"
	run -1 grep second "$WORK/events"
	touch "$NET/go"
	wait $!
	expect "$(<"$WORK/events")" $'first\nsecond'
	mkdir "$NET/www/v1" "$WORK/out"
	{ head -c 2000000 /dev/urandom && echo " ghp_$(seq -s '' 30) plum/and"; } >"$NET/www/v1/file"
	maisbx sandbox --rw "$WORK/out:/out" -- "${CURL[@]}" -o /out/file $BASE/file
	cmp "$WORK/out/file" "$NET/www/v1/file"
}

@test "a secret that cannot be read fails the request, and the reason quotes nothing of it" {
	while IFS='|' read -r -u 5 keys reason; do
		credential "$keys, levels: [unknown]"
		run -22 call --fail-with-body $BASE/hello </dev/null
		output_has "the credential api: $reason"
		output_lacks quince
		servers_never_saw web
	done 5<<-CASES
		file: /missing|read /missing: no such file
		env: NOT_SET|the variable NOT_SET is not set
		command: [sh, -c, 'cat $WORK/secret; cat $WORK/secret >&2; exit 3']|sh ended with exit status 3
		command: [cat, $WORK/secret, $WORK/secret]|the secret is not one line
		command: ['true']|the secret is empty
		command: [printf, 'quince\0plum']|the secret is not one line
		command: [iconv, -t, UTF-16, $WORK/secret]|the text is UTF-16: save it as UTF-8
		command: [jq, -R, '{key: .}', $WORK/secret]|the secret is not one line of ASCII: choose a member of it with json_key
		file: $WORK/secret, json_key: key|the secret is not a JSON object
		command: [echo, '{"quince": [}'], json_key: key|the secret is not a JSON object
		command: [echo, '{"quince": "plum", "key": 5}'], json_key: key|the secret has no string named "key"
		command: [echo, '{"key": "quince\r\nHost: other.test"}'], json_key: key|the secret is not one line
	CASES
}

@test "a secret's file may have a byte order mark, CRLF and blank lines, and json_key picks a member of it" {
	file_credential
	printf '\xef\xbb\xbf\r\n%s\r\n\r\n' "$SECRET" >"$WORK/secret"
	call $BASE/hello
	expect "$(grep -o 'Bearer.*' "$NET/log")" "Bearer $SECRET"
	file_credential "json_key: api.key"
	printf '\xef\xbb\xbf{\r\n  "user": "me",\r\n  "api.key": "%s"\r\n}\r\n' "${SECRET/\//\\/}" >"$WORK/secret"
	run -0 call $BASE/drip
	output_is "Bearer [REDACTED]"
	expect "$(grep -o 'Bearer.*' "$NET/log")" "Bearer $SECRET"
}

@test "a directory that holds a secret's file cannot be shared with the code" {
	mkdir "$WORK/project"
	echo "$SECRET" >"$WORK/project/key"
	run -0 maisbx sandbox --ro "$WORK/project:/project" -- cat /project/key
	output_has quince
	ln -s project/key "$WORK/link"
	credential "file: $WORK/link, levels: [trusted]"
	for share in project project/key; do
		run -123 maisbx sandbox --ro "$WORK/$share:/share" -- true
		output_has "holds the secret of the credential api"
	done
}

@test "a credential is only for its levels and projects" {
	file_credential
	credentials_in 1 sandbox
	credentials_in 0 sandbox --trust trusted
	mkdir -p "$WORK"/project{/src,-two}
	credential "file: $WORK/secret, projects: [$WORK/project]"
	credentials_in 1 sandbox --ro "$WORK/project/src"
	credentials_in 0 sandbox --ro "$WORK/project-two"
	cd "$WORK/project"
	credentials_in 1 sandbox
	credentials_in 0 sandbox --trust untrusted
}

@test "an annotation cannot gain a credential, and a level with the engine's network cannot have one" {
	file_credential
	run -0 inside --trust=unknown wget -q -O - $BASE/hello
	output_is "hello from api.test"
	edit_config '.annotations["dev.maisbx.trust"] = "unknown"'
	run -0 inside --trust=trusted env
	output_lacks API_BASE_URL
	edit_config 'del(.annotations)'
	credential "file: $WORK/secret, levels: [trusted]"
	run -1 inside --trust=trusted env
	output_has "give trust level trusted an allow-list"
}

@test "a credential works for an ordinary user, and through a company's proxy" {
	make_user
	echo "{network: {proxy: 'http://me:p%40ss@127.0.0.3:8888'},
		credentials: [{name: api, upstream: 'https://far.example/v1', env: KEY, levels: [unknown]}]}" >"$USER_HOME/network.yaml"
	USER_ENV=KEY=$SECRET run -0 as_user_with_cgroup "$USER_MAISBX" sandbox --policy network.yaml -- "${CURL[@]}" $BASE/drip
	output_is "Bearer [REDACTED]"
	servers_saw "far.example /v1/drip Bearer $SECRET"
}

@test "a policy may have 250 credentials, and no more" {
	many() { jq -n "{credentials: [range($1) | {name: \"c\(.)\", upstream: \"https://api.test\", file: \"/absent\", levels: [\"trusted\"]}]}"; }
	use_policy < <(many 250)
	run -0 maisbx explain .
	use_policy < <(many 251)
	run -1 maisbx explain .
	output_has "credentials: has 251 entries; the limit is 250"
}
