"""Reads what `--events` prints: the code's output as it comes, and last its result."""

import base64
import codecs
import json
from collections.abc import Callable

from maisbx._call import Exit
from maisbx._errors import error_in
from maisbx._results import Result, load_result

OnText = Callable[[str], object]

# Of each stream. Code that prints for ever must not fill the caller's memory.
MAX_KEPT_BYTES = 64 << 20
CANNOT_RUN = 126, 127


class _Stream:
    def __init__(self, on_text: OnText | None) -> None:
        self.on_text, self.kept, self.truncated = on_text, bytearray(), False
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def add(self, data: bytes, *, is_last: bool = False) -> None:
        room = MAX_KEPT_BYTES - len(self.kept)
        self.kept += data[:room]
        self.truncated |= len(data) > room
        if self.on_text and (text := self.decoder.decode(data, is_last)):
            self.on_text(text)


class Events:
    """`cwd` is the directory to blame if the command could not start in it."""

    def __init__(self, on_stdout: OnText | None, on_stderr: OnText | None, cwd: str | None = None) -> None:
        self.streams = {"stdout": _Stream(on_stdout), "stderr": _Stream(on_stderr)}
        self.cwd, self.partial, self.last_line = cwd, bytearray(), bytearray()

    def feed(self, data: bytes) -> None:
        self.partial += data
        if b"\n" not in data:
            return
        *lines, self.partial = self.partial.split(b"\n")
        for line in lines:
            event = json.loads(line)
            if stream := self.streams.get(event.get("event")):
                stream.add(base64.b64decode(event["base64"]))
            else:
                self.last_line = line

    def finish(self, end: Exit) -> Result:
        report = end.report(self.last_line)
        if report.get("closed") or (report["status"] == "error" and end.status not in CANNOT_RUN):
            raise error_in(report, self.cwd)
        stdout, stderr = self.streams.values()
        for stream in stdout, stderr:
            stream.add(b"", is_last=True)
        report["truncated"] = report["status"] == "output" or stdout.truncated or stderr.truncated
        return load_result(report, end.status, bytes(stdout.kept), bytes(stderr.kept))
