#!/usr/bin/env bats
# Ordinary programs, from Debian's packages, in the sandbox at the level unknown.

load ../lib/helpers

# prints TEXT SANDBOX-ARGUMENT...: the program succeeds at `unknown`, with this output and no complaint.
prints() {
	run maisbx sandbox --json "${@:2}"
	json_is '[.status, .trust, .stderr, .stdout]' "$(jq -nc --arg text "$1" '["ok", "unknown", "", $text + "\n"]')"
}

@test "numpy multiplies and solves on its BLAS threads" {
	cat >job.py <<-'PYTHON'
		import numpy
		matrix = numpy.random.default_rng(1).random((300, 300))
		wanted = numpy.arange(300)
		print(numpy.allclose(numpy.linalg.solve(matrix, matrix @ wanted), wanted))
	PYTHON
	prints True job.py
}

@test "matplotlib draws a PNG, which --out returns" {
	cat >job.py <<-'PYTHON'
		from matplotlib import pyplot
		pyplot.figure(figsize=(4, 3), dpi=50, facecolor="red")
		pyplot.plot([1, 4, 9])
		pyplot.title("squares")
		pyplot.savefig("plot.png")
		print("drawn")
	PYTHON
	prints drawn --out returned job.py
	expect "$(find returned -type f)" returned/plot.png
	run -0 /usr/bin/python3 -c 'import PIL.Image; i = PIL.Image.open("returned/plot.png"); print(i.size, i.getpixel((0, 0)))'
	output_is "(200, 150) (255, 0, 0, 255)"
}

@test "Node's worker threads share memory and send messages" {
	cat >job.js <<-'JS'
		const { Worker, isMainThread, parentPort, workerData } = require("node:worker_threads");
		const { once } = require("node:events");
		if (isMainThread) {
			const sum = new Int32Array(new SharedArrayBuffer(4));
			const replies = [1, 2, 3, 4].map(n => once(new Worker(__filename, { workerData: { sum, n } }), "message"));
			Promise.all(replies).then(squares => console.log(sum[0], squares.join()));
		} else {
			Atomics.add(workerData.sum, 0, workerData.n);
			parentPort.postMessage(workerData.n ** 2);
		}
	JS
	prints "10 1,4,9,16" job.js
}

@test "gcc compiles a program with threads, which then runs" {
	cat >answer.c <<-'C'
		#include <pthread.h>
		#include <stdio.h>
		static void *answer(void *half) { printf("%d\n", 2 * *(int *)half); return NULL; }
		int main(void) { pthread_t t; int half = 21; return pthread_create(&t, NULL, answer, &half) || pthread_join(t, NULL); }
	C
	cat >job.py <<-'PYTHON'
		import subprocess
		subprocess.run(["cc", "-O2", "-pthread", "-o", "answer", "/src/answer.c"], check=True)
		subprocess.run(["./answer"], check=True)
	PYTHON
	prints 42 --ro answer.c:/src/answer.c job.py
}

@test "a virtualenv given with --ro is active, and its pip runs" {
	/usr/bin/python3 -m venv --without-pip venv
	/usr/bin/python3 -m zipfile -e /usr/share/python-wheels/pip-*.whl venv/lib/python3*/site-packages
	prints "$PWD/venv True" --ro venv -c 'import pip, sys; print(sys.prefix, pip.__file__.startswith(sys.prefix))'
	prints "No broken requirements found." --ro venv -- python -m pip check
}

@test "a script in a project given with --ro imports its sibling and reads its data" {
	mkdir -p project/shapes
	echo 'def area(side): return side ** 2' >project/shapes/square.py
	echo 7 >project/side.txt
	cat >project/main.py <<-'PYTHON'
		from pathlib import Path
		from shapes import square
		print(square.area(int(Path(__file__).with_name("side.txt").read_text())))
	PYTHON
	prints 49 --ro project project/main.py
	run -1 maisbx sandbox project/main.py
	output_has "No module named 'shapes'"
}

# The scan has no reader for some of these languages, and the level that it then chooses is not what is tested.
use_level_as_it_is() { use_policy <<<'levels: {unknown: {verdicts: {unscanned: run}}}'; }

@test "a JVM finds its settings, and sizes its heap and its pools to the limits" {
	cat >Job.java <<-'JAVA'
		public class Job {
			public static void main(String[] args) throws Exception {
				byte[][] kept = new byte[8][];
				for (int i = 0; i < 1000; i++) kept[i % 8] = new byte[1 << 20];
				javax.net.ssl.SSLContext.getDefault();
				Runtime runtime = Runtime.getRuntime();
				System.out.println(java.util.UUID.randomUUID().version() + " " + runtime.availableProcessors()
					+ " " + (runtime.maxMemory() < 256 << 20) + " " + java.time.ZoneId.systemDefault());
			}
		}
	JAVA
	use_level_as_it_is
	prints "4 1 true Etc/UTC" --cpus 1 --memory 256m --ro Job.java:/Job.java -- java /Job.java
}

@test "Node, Go and psutil learn the limits" {
	prints "1 256 true" --cpus 1 --memory 256m --lang node -c '
		const os = require("os"), heap = require("v8").getHeapStatistics().heap_size_limit;
		console.log(os.cpus().length, os.totalmem() / 2 ** 20, heap < 2 ** 29)'
	prints "1 1 256" --cpus 1 --memory 256m -c \
		'import psutil; print(psutil.cpu_count(), psutil.cpu_count(logical=False), psutil.virtual_memory().total >> 20)'
	echo 'package main; import ("os"; "runtime"); func main() { os.Stdout.Write([]byte{48 + byte(runtime.NumCPU()), 10}) }' >cpus.go
	PATH=$PATH:/usr/local/go/bin go build cpus.go
	prints 1 --cpus 0.5 --ro cpus:/cpus -- /cpus
}

@test "git, Perl, OpenSSL and Python's certificates, time zones and MIME types work" {
	use_level_as_it_is
	prints first -- sh -c 'git init -q -b main && git -c user.name=a -c user.email=a@b commit -q --allow-empty -m first && git log --format=%s'
	prints "sandbox 6" -- perl -le 'print scalar(getpwuid $<), " ", scalar getprotobyname "tcp"'
	prints "CA:TRUE" -- sh -c 'openssl req -x509 -newkey ed25519 -nodes -subj /CN=a -keyout key 2>log | openssl x509 -text | grep -o CA:TRUE'
	prints "True UTC JST application/epub+zip" -c '
import datetime, mimetypes, ssl, time, zoneinfo
print(len(ssl.create_default_context().get_ca_certs()) > 50, time.tzname[0],
      datetime.datetime.now(zoneinfo.ZoneInfo("Asia/Tokyo")).tzname(), mimetypes.guess_type("a.epub")[0])'
}

@test "Chromium renders a page" {
	[[ -d /etc/chromium.d ]] || skip "needs Debian's chromium"
	run -0 --separate-stderr maisbx sandbox -- chromium --headless --no-sandbox --dump-dom 'data:text/html,<script>document.write(6*7)</script>'
	output_has "42</body>"
}
