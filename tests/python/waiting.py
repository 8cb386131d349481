"""Looks at the host's processes, which include those in sandboxes, and waits for conditions."""

import asyncio
import contextlib
import itertools
import json
import pathlib
import subprocess
import time

HOSTILE = 'open("/absent/.ssh/id_rsa").read()'
_seconds = itertools.count(100_000)


class Sleeper:
    """A command that can be told from every other by its argument."""

    def __init__(self):
        self.words = ["sleep", str(next(_seconds))]
        self.text = " ".join(self.words)

    def runs(self):
        wanted = "".join(f"{word}\0" for word in self.words).encode()
        for path in pathlib.Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                if path.read_bytes() == wanted:
                    return True
        return False

    def has_ended(self):
        return not self.runs()


def eventually(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline, f"it never came true: {condition}"
        time.sleep(0.02)


async def soon(condition):
    await asyncio.to_thread(eventually, condition)


def open_sessions():
    listed = json.loads(subprocess.check_output(["maisbx", "session", "list", "--json"]))
    return {session["id"] for session in listed if session["status"] == "open"}
