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
