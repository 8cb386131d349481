#!/usr/bin/env bats
# The recipes of docs/network.md, as written, with the real clients. This host has no network, and its name
# server and its one authority lead the recipes' names to servers.py.

load ../lib/helpers
load ../network/lib

setup_file() {
	SDKS=$("$TOP/tests/network/install-sdks")
	export SDKS
	start_servers
}

teardown_file() { stop_servers; }

# recipe N: the page's Nth block of YAML is the policy, in a directory with its programs and .venv.
recipe() {
	forget_traffic
	use_policy < <(example docs/network.md yaml "$1")
	mkdir "$WORK/.venv"
	mount --bind "$SDKS" "$WORK/.venv"
	cd "$WORK" || return
	example docs/network.md python 1 >ask_anthropic.py
	example docs/network.md python 2 >ask_openai.py
}

@test "Anthropic's SDK gets its reply, and the upstream the key" {
	recipe 3
	mkdir -p /etc/maisbx
	echo plum-and-quince >/etc/maisbx/anthropic.key
	run_example docs/network.md "maisbx sandbox --ro .venv ask_anthropic.py"
	rm /etc/maisbx/anthropic.key
	output_is "You said: Say hello"
	servers_saw "api.anthropic.com /v1/messages plum-and-quince"
}

@test "OpenAI's SDK gets its stream, and the upstream the key" {
	recipe 4
	OPENAI_API_KEY=plum-and-quince run_example docs/network.md "maisbx sandbox --ro .venv ask_openai.py"
	output_is "You said: Say hello"
	servers_saw "api.openai.com /v1/chat/completions Bearer plum-and-quince"
}

@test "the AWS CLI fetches a secret that is JSON, and the upstream gets one member of it" {
	recipe 5
	ln -s "$SDKS/bin/aws" aws
	export AWS_ENDPOINT_URL=http://127.0.0.1:8080/vault AWS_DEFAULT_REGION=local AWS_EC2_METADATA_DISABLED=true \
		AWS_ACCESS_KEY_ID=tests AWS_SECRET_ACCESS_KEY=tests AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null
	PATH=$WORK:$PATH run_example docs/network.md "maisbx sandbox --ro .venv ask_openai.py"
	output_is "You said: Say hello"
	expect "$(grep -o 'api.openai.com /.*' "$NET/log")" "api.openai.com /v1/chat/completions Bearer key-of-prod/openai"
}

@test "a request for a host that is not on the list prints what the page shows" {
	run_example docs/network.md "maisbx sandbox --allow api.example.com -- curl"
}

@test "each of the page's policies is valid" {
	for ((n = 1; n <= $(grep -c '^```yaml' "$TOP/docs/network.md"); n++)); do
		use_policy < <(example docs/network.md yaml $n)
		run -0 maisbx explain .
	done
	expect "$n" 7
}
