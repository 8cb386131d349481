#!/usr/bin/env bats
# The manual's examples, read from its pages. Those that need an engine or a mirror are beside its other tests.

load ../lib/helpers

@test "the README's examples print what it shows" {
	cd "$TOP"
	mapfile -t commands < <(sed -n 's|^\$ \(\./maisbx .*\)|\1|p' README.md)
	expect "${#commands[@]}" 3
	for command in "${commands[@]}"; do run_example README.md "$command"; done
}

@test "each example of a policy is valid, and the level that one adds can be used" {
	for place in "audit 1" "network 1" "network 2" "scanning 1" "policy 1"; do
		example "docs/${place% *}.md" yaml "${place#* }" >"$WORK/example"
		use_policy <"$WORK/example"
		run -0 maisbx explain .
	done
	run -0 maisbx sandbox --trust analysis --json -- true
	json_is .trust '"analysis"'
}

@test "the example of files in and out uses the virtualenv, reads the project and returns a file" {
	mkdir "$WORK/project" && cd "$WORK/project"
	/usr/bin/python3 -m venv --without-pip .venv
	echo 'WORD = "hello"' >"$(echo .venv/lib/*/site-packages)/greeting.py"
	echo 'NAME = "project"' >neighbour.py
	echo 'import greeting, neighbour; print(greeting.WORD, neighbour.NAME, file=open("answer", "w"))' >analyse.py
	run_example docs/sandbox.md "maisbx sandbox --ro"
	expect "$(<results/answer)" "hello project"
}

@test "the examples of an allow-list and a credential give the gate those hosts and the code a placeholder" {
	echo 'print("no request")' >agent.py
	run_example docs/network.md "maisbx sandbox --allow api"
	expect "$(records '.hosts | values')" '["api.example.com","*.example.org:8443"]'
	use_policy < <(example docs/network.md yaml 2)
	run_example docs/network.md "maisbx sandbox -- env"
}

@test "the example of a scan finds what it shows, and the example of a hook refuses the same code" {
	printf '%s\n' 'import os' 'print(open("/absent/.ssh/id_rsa").read())' >job.py
	run_example docs/scanning.md "maisbx scan"
	add_python
	cp job.py "$ROOTFS"
	edit_config ". + {$(example docs/scanning.md json | sed "s|/usr/local/libexec/maisbx|${SCAN_HOOK%/*}|")}"
	run -1 inside /usr/bin/python3 /job.py
	output_has "createRuntime hook #0"
	output_has maisbx.credentials.read-key
}
