"""Keeps a scanner ready inside its sandbox. resident.c starts it, with a listening socket as fd 3.

usage: resident.py FIRST_JOB IDLE_MS

Each job gets a process that has seen no other job. After it, every process is killed and every file removed.
"""

import contextlib
import ctypes
import gc
import json
import os
import runpy
import select
import shutil
import signal
import socket
import sys
from typing import Any

JOB_SECONDS = 2
WRITABLE = "/tmp", "/work", "/dev/shm"
PR_SET_DUMPABLE = 4

Job = dict[str, Any]


def run_script(args: list[str]) -> int:
    sys.argv = args
    try:
        runpy.run_path(args[0], run_name="__main__")
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    finally:
        if not sys.stdout.closed:
            sys.stdout.flush()
    return 0


def write_file(path: str, text: str) -> None:
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path + ".new", "wb") as file:
        file.write(text.encode())
    os.rename(path + ".new", path)


def clear_up() -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    for directory in WRITABLE:
        for entry in os.scandir(directory):
            if entry.is_dir(follow_symlinks=False):
                shutil.rmtree(entry)
            else:
                os.unlink(entry)


def setup_of(job: Job) -> Job:
    """All that a program may have read by the time it waits."""
    files = {path: text for path, text in job["files"].items() if path.startswith("/rules/")}
    return {**job, "files": files | {job["waits_at"]: None}}


class Process:
    """One run of the scanner. A program starts at once and waits at a FIFO. A script starts when it has its job."""

    def __init__(self, job: Job) -> None:
        clear_up()
        self.setup = setup_of(job)
        self.streams = os.memfd_create("stdout"), os.memfd_create("stderr")
        if job["waits_at"]:
            for path, text in self.setup["files"].items():
                write_file(path, text or "")
            os.unlink(job["waits_at"])
            os.mkfifo(job["waits_at"])
            self.start(job)

    def start(self, job: Job) -> None:
        self.pid = os.fork()
        if self.pid:
            return
        try:
            for fd, stream in enumerate(self.streams, 1):
                os.dup2(stream, fd)
            os.closerange(3, 1024)
            if job["waits_at"]:
                os.execv(job["args"][0], job["args"])
            os._exit(run_script(job["args"]))
        finally:
            os._exit(125)

    def finish(self, job: Job) -> Job:
        # This returns once the program is reading. It opens the file again later, and then finds a plain one.
        with open(job["waits_at"] or os.devnull, "wb") as fifo:
            for path, text in job["files"].items():
                if self.setup["files"].get(path) is None:
                    write_file(path, text)
            fifo.write(job["files"].get(job["waits_at"], "").encode())
        if not job["waits_at"]:
            self.start(job)
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        stdout, stderr = (os.pread(fd, os.fstat(fd).st_size, 0).decode() for fd in self.streams)
        return {"code": code, "stdout": stdout, "stderr": stderr}

    def renew(self, job: Job) -> "Process":
        for fd in self.streams:
            os.close(fd)
        return Process(job)


def give_up(*_: object) -> None:
    raise TimeoutError


def main() -> None:
    listener = socket.socket(fileno=3)
    with open(sys.argv[1], "rb") as file:
        job = json.load(file)
    idle_seconds = int(sys.argv[2]) / 1000
    # A scanner that some code has taken over must not be able to change this process.
    if ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0) < 0:
        sys.exit(1)
    signal.signal(signal.SIGALRM, give_up)
    if not job["waits_at"]:
        run_script([job["args"][0], "--version"])
        gc.freeze()
    process = Process(job)
    while select.select([listener], [], [], idle_seconds)[0]:
        with listener.accept()[0] as client, client.makefile("rb") as lines, contextlib.suppress(OSError, ValueError):
            line = lines.readline()
            if not line:
                continue
            signal.alarm(JOB_SECONDS)
            job = json.loads(line)
            if job["waits_at"] and setup_of(job) != process.setup:
                process = process.renew(job)
            client.sendall(json.dumps(process.finish(job)).encode())
        signal.alarm(0)
        process = process.renew(job)


main()
