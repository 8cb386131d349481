#!/usr/bin/env bats
# Real pip, npm, git and Node, against a mirror that these tests serve.
# shellcheck disable=SC2030,SC2031

load ../lib/helpers
load ../network/lib

# make_wheel NAME
make_wheel() {
	local info=$1/$1-1.0.dist-info
	mkdir -p "$info" "simple/$1"
	echo 'WORD = "hello"' >"$1/$1.py"
	printf 'Metadata-Version: 2.1\nName: %s\nVersion: 1.0\n' "$1" >"$info/METADATA"
	printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >"$info/WHEEL"
	: >"$info/RECORD"
	/usr/bin/python3 -m zipfile -c "simple/$1/$1-1.0-py3-none-any.whl" "$1"/*
}

make_npm_package() {
	mkdir package npm
	echo '{"name": "greeting", "version": "1.0.0"}' >package/package.json
	tar -czf npm/greeting.tgz package
	jq '{name, "dist-tags": {latest: .version}, versions: {(.version): (. + {dist: {tarball: "https://good.test/npm/greeting.tgz"}})}}' \
		package/package.json >npm/greeting
}

make_repository() {
	git init --quiet repository
	git -C repository -c user.name=tests -c user.email=tests@good.test commit --quiet --allow-empty --message first
	git -C repository update-server-info
}

setup_file() {
	start_servers
	cd "$NET/www" || return
	make_wheel greeting
	make_wheel requests
	make_npm_package
	make_repository
	# The host's own settings, with a password that must stay on the host.
	export PIP_CONFIG_FILE=$NET/pip.conf NPM_CONFIG_USERCONFIG=$NET/npmrc PATH=/usr/bin:$PATH
	printf '[global]\nindex-url = https://me:quince@good.test/simple\nextra-index-url =\nfind-links =\n' >"$PIP_CONFIG_FILE"
	printf 'registry=https://good.test/npm/\n@ours:registry=https://other.test:8443/\nupdate-notifier=false\n' >"$NPM_CONFIG_USERCONFIG"
}

teardown_file() { stop_servers; }

client() {
	mkdir -p "$WORK/out"
	allowing "$1" --json --rw "$WORK/out:/out" -- "${@:2}"
}

PIP_INSTALL=(python3 -m pip install --disable-pip-version-check --target /out greeting)
NPM_INSTALL=(npm install --no-audit --no-update-notifier --prefix /out greeting)

@test "pip installs from the host's mirror, and is told why it cannot from another" {
	run -0 client "pip $WEB" "${PIP_INSTALL[@]}"
	expect "$(<"$WORK/out/greeting.py")" 'WORD = "hello"'
	json_is .denied '[]'
	run -1 client "good.test $WEB" "${PIP_INSTALL[@]}" --index-url https://other.test/simple
	output_has "403 maisbx: other.test is not on the allow-list"
	json_is .denied '["host:other.test"]'
}

@test "the manual's example of pip installs from the host's mirror" {
	RUNTIME+=(--allow "$WEB")
	run_example docs/network.md "maisbx sandbox --allow pip"
	output_has "Successfully installed requests-1.0"
}

@test "pip installs with no flag, also on a host that has python3 and venv but no pip" {
	cat >without-pip <<-'SHELL'
		mount -t overlay -o "lowerdir=/usr,upperdir=$PWD/changes,workdir=$PWD/work" overlay /usr
		rm -rf /usr/{,local/}bin/{pip,pip3,python} /usr/lib/python3/dist-packages/pip /usr/local/lib/python3*/dist-packages/pip
		exec "$@"
	SHELL
	mkdir changes work
	job=(sandbox --json --allow pip --allow "$WEB" -- sh -c 'pip install --quiet greeting && python -c "import greeting; print(greeting.WORD * 2)"')
	run -0 maisbx "${job[@]}"
	output_has hellohello
	run -0 unshare --mount bash -e without-pip "${RUNTIME[@]}" "${job[@]}"
	output_has hellohello
	json_is .trust '"unknown"'
	run -0 unshare --mount bash -e without-pip "${RUNTIME[@]}" sandbox --json --allow pip --allow "$WEB" -- pip install greeting
	output_has "Successfully installed greeting-1.0"
	json_is .trust '"unknown"'
}

@test "the code reaches its own server at each of its own addresses, and the gate hears nothing of it" {
	cat >job.py <<-'PYTHON'
		import http.server, socket, subprocess, threading, urllib.request

		class Server(http.server.ThreadingHTTPServer):
		    address_family = socket.AF_INET6

		threading.Thread(target=Server(("::", 8000), http.server.SimpleHTTPRequestHandler).serve_forever, daemon=True).start()
		hosts = ["0.0.0.0", socket.gethostname(), "localhost", "127.0.0.1", "127.0.0.3", "127.0.1.1"]
		print({urllib.request.urlopen(f"http://{host}:8000/").status for host in hosts})
		for host in [*hosts, "127.9.8.7", "[::1]", "[::]"]:
		    subprocess.run(["/usr/bin/curl", "--silent", "--fail", "--output", "page", f"http://{host}:8000/"], check=True)
	PYTHON
	run -0 allowing good.test --json job.py
	json_is '[.stdout, .denied]' '["{200}\n",[]]'
}

@test "npm installs from the host's mirror, and is told why it cannot from another" {
	forget_traffic
	run -0 client "npm $WEB" "${NPM_INSTALL[@]}"
	[[ -e $WORK/out/node_modules/greeting/package.json ]]
	expect "$(egress_records '.hosts | values')" "[\"other.test:8443\",\"good.test:443\",\"$WEB\"]"
	rm -r "$WORK/out"
	run -1 client "good.test $WEB" "${NPM_INSTALL[@]}" --registry https://other.test/npm/
	output_has "other.test is not on the allow-list"
	json_is .denied '["host:other.test"]'
	expect "$(egress_records 'select(.decision == "refused")' | wc -l)" 1
}

@test "the mirror's password, and settings in the caller's directory, stay out of it" {
	echo 'registry=https://inner.test/' >.npmrc
	echo '{}' >package.json
	run -0 allowing "pip npm" -- env
	output_has PIP_INDEX_URL=https://good.test/simple
	output_has npm_config_registry=https://good.test/npm/
	output_lacks quince
}

@test "with no mirror, pip itself names its index and the host of its files" {
	PIP_CONFIG_FILE=/dev/null allowing pip -- true
	expect "$(egress_records '.hosts | values | map(test("^[a-z.]+:443$"))')" '[true,true]'
}

@test "git clones from an allowed name, and not from another" {
	run -0 client "good.test $WEB" git clone https://good.test/repository/.git /out/clone
	expect "$(git -C "$WORK/out/clone" log --format=%s)" first
	run -128 client "good.test $WEB" git clone http://other.test/repository/.git /out/other
	output_has "other.test is not on the allow-list"
	json_is .denied '["host:other.test"]'
}

@test "Node's fetch, which ignores the proxy variables, reaches an allowed name and no other" {
	run -0 client "good.test $WEB" node -e '
		const get = (url) => fetch(url).then((reply) => reply.text(), (error) => error.cause.code);
		Promise.all(["https://good.test/hello", "http://good.test/hello", "https://other.test/"].map(get))
			.then((texts) => process.stdout.write(texts.join("")));'
	json_is '[.stdout, .denied]' '["hello from good.test\nhello from good.test\nENOTFOUND",["host:other.test"]]'
}
