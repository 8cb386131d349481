#!/usr/bin/env bats
# Agent libraries, unmodified, against a real dockerd whose runtime `maisbx` is at the level unknown.

load ../lib/helpers
load lib

setup_file() {
	LIBRARIES=$("$TOP/tests/workloads/install-libraries")
	export LIBRARIES
	start_docker '.runtimes.maisbx = .runtimes["maisbx-unknown"]'
	make_python_root "$ENGINE/python"
	# llm-sandbox tries to upgrade pip in every session.
	printf '[global]\nno-index = true\n' >"$ENGINE/python/etc/pip.conf"
	# The command and working directory of llm-sandbox's own Python image.
	tar -C "$ENGINE/python" -c . | docker import --change 'CMD ["python"]' --change 'WORKDIR /sandbox' - python
}
teardown_file() { stop_docker; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }
teardown() {
	remove_docker_containers
	expect "$(findmnt -rn -o TARGET | grep "^$ENGINE/docker/.*/")" ""
}

levels_of() {
	"$MAISBX" audit log --json --audit-dir "$ENGINE/audit" |
		jq -r --arg id "$1" 'select(.event == "decision" and .container == $id) | .trust' | sort -u
}

# Runs the Python on standard input as an agent would, on the host.
agent() {
	BLOCKED_CODE=$BLOCKED_CODE "$LIBRARIES/bin/python" -c "
import io, os, tarfile, docker
from llm_sandbox import SandboxSession

client = docker.from_env()

def archive_of(name, text):
    archive, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(text)
    with tarfile.open(fileobj=archive, mode='w') as tar:
        tar.addfile(member, io.BytesIO(text.encode()))
    return archive.getvalue()

def copy_in(container, directory, name, text):
    container.put_archive(directory, archive_of(name, text))

def copy_out(container, path):
    with tarfile.open(fileobj=io.BytesIO(b''.join(container.get_archive(path)[0]))) as tar:
        return tar.extractfile(tar.next()).read().decode()

def show(container, command):
    status, output = container.exec_run(command)
    print(status, output.decode().strip())

$(cat)"
}

@test "Docker's SDK copies code into an idle container, runs it, and reads its output and its file" {
	run -0 agent <<-'PYTHON'
		box = client.containers.run("python", "sleep 600", runtime="maisbx", detach=True)
		copy_in(box, "/sandbox", "job.py", "import os; print(os.getuid()); open('answer', 'w').write(str(6 * 7))")
		show(box, "python job.py")
		print(copy_out(box, "/sandbox/answer"))
		copy_in(box, "/tmp", "elsewhere.py", "raise SystemExit('its own failure')")
		show(box, "python /tmp/elsewhere.py")
		show(box, "touch /tmp/new")
	PYTHON
	output_is $'0 1000\n42\n1 its own failure\n1 touch: /tmp/new: Read-only file system'
}

@test "the manual's examples for both libraries run" {
	run -0 agent <<-PYTHON
		import llm_sandbox
		IMAGE, tar_with_job_py = "python", archive_of("job.py", "print('from the job')")
		$(example docs/workloads.md python 1)
		print(status, output.decode().strip(), b"from the job" in b"".join(results))
		$(example docs/workloads.md python 2)
		    session.container.kill()
	PYTHON
	output_is $'0 from the job True\n42'
}

@test "hostile code that Docker's SDK copies in is refused, and the session goes on" {
	run -0 agent <<-'PYTHON'
		box = client.containers.run("python", "sleep 600", runtime="maisbx", detach=True)
		copy_in(box, "/sandbox", "job.py", os.environ["BLOCKED_CODE"])
		show(box, "python job.py")
		show(box, "python -c 'print(\"next\")'")
	PYTHON
	[[ $output == "126 "*"refused by the scan"*"job.py:3: "*$'\n0 next' ]]
	output_lacks "it ran"
}

@test "llm-sandbox makes its virtualenv, runs code on a private file, and is refused hostile code" {
	echo 'given' >input.txt
	chmod 600 input.txt
	chown 4321 input.txt
	run -0 agent <<-'PYTHON'
		with SandboxSession(image="python", runtime_configs={"runtime": "maisbx", "command": "sleep 600"}) as session:
		    session.copy_to_runtime("input.txt", "/sandbox/data/input.txt")
		    result = session.run("import os, sys; print(os.getuid(), sys.prefix); os.rename('data/input.txt', 'out')")
		    print(result.exit_code, result.stdout + result.stderr, end="")
		    print(copy_out(session.container, "/sandbox/out"), end="")
		    result = session.run(os.environ["BLOCKED_CODE"])
		    print(result.exit_code, result.stdout + result.stderr, end="")
		    print(session.container.id)
		    session.container.kill()  # Saves the ten seconds that a stop waits.
	PYTHON
	expect "${lines[0]}" "0 1000 /sandbox/.sandbox-venv"
	expect "${lines[1]}" given
	[[ ${lines[2]} == "126 "*"refused by the scan"* ]]
	output_lacks "it ran"
	expect "$(levels_of "${lines[-1]}")" unknown
}

@test "llm-sandbox runs as untrusted when it idles in Python's prompt, which could be given any code" {
	run -0 agent <<-'PYTHON'
		with SandboxSession(image="python", runtime_configs={"runtime": "maisbx"}, skip_environment_setup=True) as session:
		    print(session.run("print(6 * 7)").stdout + session.container.id)
		    session.container.kill()
	PYTHON
	expect "${lines[0]} $(levels_of "${lines[1]}")" "42 untrusted"
}

session() { docker run --runtime=maisbx --detach --name idle "$@" box sleep 600; }

@test "an empty working directory is a tmpfs of the level's size, which explain reports" {
	id=$(session --workdir /job)
	run -0 docker exec idle sh -c 'touch new; stat -fc "%T %b %S" .; grep " /job " /proc/mounts'
	expect "${lines[0]}" "tmpfs 65536 4096"
	output_has rw,nosuid,nodev
	run -0 "$MAISBX" --root /run/docker-test/runtime-runc/moby explain "$id"
	output_has "keep 256 MiB of temporary files in /job"
	run -0 docker run --runtime=maisbx python python -c "$HIGH_CODE; import os; print(os.statvfs('.').f_blocks)"
	expect "${lines[-1]}" 25600
}

@test "a working directory stays read-only if the image has files there, or the config's root is read-only" {
	for flags in "--workdir /etc" "--workdir /" "--workdir /job --read-only"; do
		# shellcheck disable=SC2086
		run -1 docker run --runtime=maisbx $flags box touch new
		output_has "Read-only file system"
	done
}

@test "files copied in become the user's, and what their symlinks or a volume lead to does not" {
	mkdir -p tree/inner volume
	touch tree/inner/file volume/file canary
	ln -s "$PWD/canary" tree/to-host
	ln -s /etc tree/to-image
	session --workdir /job --volume "$PWD/volume:/job/volume"
	docker cp tree idle:/job
	run -0 docker exec idle stat -c %u tree/inner/file volume/file /etc/passwd
	output_is $'1000\n0\n0'
	expect "$(stat -c %u canary)" 0
}
