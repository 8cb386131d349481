#!/usr/bin/env bats
# The manual's examples, read from its pages. Those that need an engine or a mirror are beside its other tests.
# shellcheck disable=SC2016

load ../lib/helpers
load manual-tools/lib

@test "the README's examples print what it shows" {
	cd "$TOP"
	mapfile -t commands < <(sed -n 's|^\$ \(\./maisbx .*\)|\1|p' README.md)
	expect "${#commands[@]}" 3
	for command in "${commands[@]}"; do run_example README.md "$command"; done
}

@test "each link between the pages leads to a file and a heading, and the README lists every page" {
	cd "$TOP"
	run -0 python3 tests/integration/manual-tools/links.py ./*.md docs/*.md
	output_is ""
	for page in docs/*.md; do grep -qF "]($page)" README.md || ! echo "not listed: $page"; done
	printf '%s\n' '# A `b`' '[1](#a-b) [2](#b) [3](gone.md)' >"$WORK/page.md"
	run -0 python3 tests/integration/manual-tools/links.py "$WORK/page.md"
	output_is "$WORK/page.md: #b"$'\n'"$WORK/page.md: gone.md"
}

@test "each message on the troubleshooting page is one that the product has" {
	unknown_messages() { python3 "$TOP/tests/integration/manual-tools/messages.py" "$TOP"/{runtime,hooks}; }
	blocks docs/troubleshooting.md text >messages
	(($(wc -l <messages) > 30))
	expect "$(unknown_messages <messages)" ""
	sed -E 's/ (the|a|is|of|as|it|by|out) / \1 very /' messages >changed
	expect "$(unknown_messages <changed)" "$(grep very changed)"
}

@test "each example of a policy is valid" {
	for page in audit images policy scanning troubleshooting; do
		for ((n = 1; n <= $(grep -c '^```yaml' "$TOP/docs/$page.md"); n++)); do
			use_policy < <(example "docs/$page.md" yaml $n)
			run -0 maisbx explain .
		done
	done
}

@test "the policy's page has a row for each key of a level" {
	use_policy <<<'levels: {unknown: {other: 1}}'
	run -1 maisbx explain .
	expect "$(sed -n '/^## Levels/,$p' "$TOP/docs/policy.md" | cut -s -d '|' -f 2 | grep -oP '`\K\w+' | sort | xargs)" \
		"$(tr -d , <<<"${output#*choose from }" | xargs -n 1 | sort | xargs)"
}

@test "the commands of the pages on trust levels and the policy print what they show" {
	mkdir "$WORK/job" && cd "$WORK/job"
	follow docs/trust-levels.md
	example docs/policy.md yaml >policy.yaml
	follow docs/policy.md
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
