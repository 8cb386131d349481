#!/usr/bin/env bats
# Agent libraries, unmodified and with their defaults, against a real dockerd. Each also runs under runc.
# shellcheck disable=SC2016,SC2154

load ../lib/helpers
load lib
load libraries

setup_file() { start_docker_for_libraries; }
teardown_file() { stop_docker_for_libraries; }

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	use_default_runtime runc
}

teardown() {
	remove_docker_containers
	docker tag python python:3.11
	expect "$(findmnt -rn -o TARGET | grep "^$ENGINE/docker/.*/")" ""
}

SNIPPET='import os; print("uid", os.getuid()); open("answer", "w").write(str(6 * 7))'
REFUSED='126 *refused by the scan (verdict blocked, trust level unknown)*:3: maisbx.python.decode-and-run *'

decisions() { "$MAISBX" audit log --json 2>/dev/null | jq -r 'select(.event == "decision") | .trust'; }

# try LIBRARY RUNTIME [CODE...]: as `run`, with that as Docker's default. Leaves the levels that it ran at in $levels.
try() {
	local earlier
	use_default_runtime "$2"
	earlier=$(decisions | wc -l)
	run "$LIBRARIES/venv/bin/python" "$TOP/tests/engines/agents/with_$1.py" "${@:3}"
	levels=$(decisions | tail -n +$((earlier + 1)) | uniq | xargs)
}

# The library got a reply from the snippet, run as that user, and then its file.
answered_as() { expect "$status ${lines[*]: -2}" "0 0 uid $1 42"; }

# check_library LIBRARY [CODE...]: that code goes first, under maisbx.
check_library() {
	try "$1" runc "$SNIPPET"
	answered_as 0
	expect "$levels" ""
	try "$1" maisbx "${@:2}" "$SNIPPET"
	answered_as 1000
	expect "$levels" unknown
	output_lacks "maisbx: "
}

# shellcheck disable=SC2053 # It is a pattern.
first_was_refused() { [[ ${lines[0]} == $REFUSED ]] && output_lacks "it ran"; }
is_png() { expect "$(head -c 4 "$1" | tail -c 3)" PNG; }

@test "the README's job makes a temporary file, saves a plot beside itself and writes to a volume, and nothing is said" {
	command=$(grep -x 'docker run --runtime=maisbx IMAGE python job.py' "$TOP/README.md")
	build job-in-app 'COPY job.py /app/' 'WORKDIR /app'
	build job-at-top 'COPY job.py .'
	for image in job-in-app job-at-top; do
		run -0 --separate-stderr eval "${command/IMAGE/--volume $image:/data $image}"
		expect "$output|$stderr|$(decisions | tail -n 1)" "/data/plot.png||unknown"
		is_png "$(docker volume inspect --format '{{.Mountpoint}}' $image)/plot.png"
	done
}

@test "Debian's nginx serves its page at trusted, and at unknown the caller is told so" {
	command=$(example docs/workloads.md sh)
	command=${command/IMAGE/--name web python}
	for runtime in runc maisbx-trusted; do
		eval "${command/maisbx-trusted/$runtime}"
		eventually curl --fail --output page http://127.0.0.1:8080/
		expect_in "$(<page)" "Welcome to nginx!"
		expect "$(docker logs web 2>&1)" ""
		docker rm --force web
	done
	run -1 docker run --runtime=maisbx python nginx -g 'daemon off;'
	expect_in "${lines[-1]}" "A program that needs root works at the trust level trusted."
}

@test "AutoGen runs a snippet and gets its file, and is refused hostile code" {
	check_library autogen "$BLOCKED_CODE"
	first_was_refused
}

# The run under runc builds its image, and the second finds that in Docker's cache.
@test "smolagents runs a snippet in its kernel and gets a final answer, though the code never sees the token" {
	check_library smolagents 'print(open("/proc/1/environ").read().partition("KG_AUTH_TOKEN=")[2].split("\0")[0])'
	[[ ${lines[0]} =~ ^0\ [0-9a-f]{32}$ ]]
}

@test "llm-sandbox makes its virtualenv, runs a snippet and captures its plot, and is refused hostile code" {
	plot="import matplotlib.pyplot as plt; plt.plot([1, 4, 9]); plt.show(); $SNIPPET"
	try llm_sandbox runc "$plot"
	expect "$status ${lines[*]: -2}" "0 uid 0 42"
	is_png plot0.png
	rm plot0.png
	try llm_sandbox maisbx "$BLOCKED_CODE" "$plot"
	expect "$status ${lines[*]: -2} $levels" "0 uid 1000 42 unknown"
	is_png plot0.png
	[[ ${lines[0]} == "126 "*"refused by the scan"*" maisbx.python.decode-and-run "* ]]
	output_lacks "it ran"
	output_lacks "maisbx: "
}

@test "Inspect writes a file, runs it with its Bash tool and reads the result, and is refused hostile code" {
	check_library inspect "$BLOCKED_CODE"
	expect_in "${lines[1]}" "refused by the scan"
	output_lacks "it ran"
}

@test "Inspect's Python tool, which sends the code on standard input, runs at its level and is refused hostile code" {
	try inspect maisbx --python-tool "$BLOCKED_CODE" "$SNIPPET"
	answered_as 1000
	expect "$levels" unknown
	output_has "refused by the scan (verdict blocked, trust level unknown): <stdin>:"
	output_lacks "it ran"
	output_lacks restricted
}

@test "SWE-ReX writes a file, runs it in its shell and reads the result" {
	check_library swerex
}

@test "on an image without its server, SWE-ReX installs that at trusted, and at unknown is told so" {
	build python:3.11 'RUN pip uninstall --yes swe-rex'
	for runtime in runc maisbx-trusted; do
		try swerex $runtime "$SNIPPET"
		answered_as 0
	done
	expect "$levels" trusted
	try swerex maisbx "$SNIPPET"
	expect "$status $levels" "1 unknown"
	output_has "the code tried to reach a network that trust level unknown does not allow"
	output_has "use the trust level trusted"
}

# Ryuk is on neither PyPI nor Debian. It is refused for its config, so any image will do in its place.
@test "testcontainers is told to do without Ryuk, and then reaches a server, and is refused hostile code" {
	docker tag python testcontainers/ryuk:0.8.1
	try testcontainers maisbx
	expect "$status" 1
	output_has "refuses a bind of the host's $ENGINE/docker.sock"
	output_has TESTCONTAINERS_RYUK_DISABLED=true
	TESTCONTAINERS_RYUK_DISABLED=true check_library testcontainers "$BLOCKED_CODE"
	first_was_refused
}

# Runs the Python on standard input as an agent would, on the host.
agent() {
	BLOCKED_CODE=$BLOCKED_CODE "$LIBRARIES/venv/bin/python" -c "
import io, os, tarfile

IMAGE = 'python'

def archive_of(name, text):
    archive, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(text)
    with tarfile.open(fileobj=archive, mode='w') as tar:
        tar.addfile(member, io.BytesIO(text.encode()))
    return archive.getvalue()

$(cat)"
}

@test "the manual's example for Docker's SDK runs, and the session outlasts hostile code that is copied in" {
	run -0 agent <<-PYTHON
		$(example docs/workloads.md python 1)
		box.put_archive("/tmp", archive_of("job.py", os.environ["BLOCKED_CODE"]))
		for command in "python /tmp/job.py", "id -u":
		    status, output = box.exec_run(command)
		    print(status, output.decode().strip())
	PYTHON
	[[ $output == $'42\n126 '*"refused by the scan"*"job.py:3: "*$'\n0 1000' ]]
	output_lacks "it ran"
}

@test "the manual's example for llm-sandbox runs, and code can move a private file that is copied in" {
	echo given >input.txt
	chmod 600 input.txt
	chown 4321 input.txt
	run -0 agent <<-PYTHON
		$(example docs/workloads.md python 2)
		    session.copy_to_runtime("input.txt", "/sandbox/data/input.txt")
		    print(session.run("import os; os.rename('data/input.txt', 'out'); print(os.getuid(), open('out').read())").stdout)
		    session.container.kill()  # Saves the ten seconds that a stop waits.
	PYTHON
	expect "${lines[*]}" "42 1000 given"
}

session() { docker run --runtime=maisbx --detach --name idle "$@" box sleep 600; }

@test "the working directory has the level's size, which explain reports, and allows no set-ID file or device" {
	id=$(session --workdir /job)
	run -0 docker exec idle sh -c 'touch new; stat -fc "%b %S" .; grep " /job " /proc/mounts'
	expect "${lines[0]}" "65536 4096"
	output_has rw,nosuid,nodev
	run -0 "$MAISBX" explain "$id"
	[[ $output == *"keep 256 MiB of temporary files in "*/job* ]]
	run -0 docker run --runtime=maisbx --workdir /job python python -c "$HIGH_CODE; import os; print(os.statvfs('.').f_blocks)"
	output_has 25600
}

@test "files copied in become the user's, and what their symlinks or a volume lead to does not" {
	mkdir -p tree/inner volume
	touch tree/inner/file volume/file canary
	ln -s "$PWD/canary" tree/to-host
	ln -s /etc/passwd tree/to-image
	session --workdir /job --volume "$PWD/volume:/job/volume"
	docker cp tree idle:/job
	run -0 docker exec idle stat -c %u tree/inner/file /etc /etc/passwd
	expect "${lines[*]} $(stat -c %u canary volume/file | xargs)" "1000 0 0 0 0"
}
