"""What can be asked of an open session. Each function plans a call, and is a method of both kinds of session."""

import dataclasses
import errno
import os
from collections.abc import Sequence
from typing import Any

from maisbx._call import Call, Exit, Whole
from maisbx._errors import error_in
from maisbx._events import Events, OnText
from maisbx._options import Environment, Path, Size, Time, flags
from maisbx._results import Applied, Change, Diff, Result, load_all, load_result

Command = str | Sequence[Path]


@dataclasses.dataclass(frozen=True)
class Handle:
    """All that it takes to reach a session."""

    id: str
    workdir: str
    root: str | None

    def args(self, verb: str, *operands: str, **options: object) -> list[str]:
        return [*flags(root=self.root), "session", verb, *flags(**options), "--", self.id, *operands]

    def exec_args(self, command: Command, **options: object) -> list[str]:
        words = [command] if isinstance(command, str) else map(os.fsdecode, command)
        given = flags(shell=isinstance(command, str), **options)
        return [*flags(root=self.root), "session", "exec", *given, self.id, "--", *words]


def exec(
    session: Handle,
    command: Command,
    *,
    input: str | bytes | None = None,
    cwd: Path | None = None,
    env: Environment | None = None,
    timeout: Time | None = None,
    max_output: Size | None = None,
    on_stdout: OnText | None = None,
    on_stderr: OnText | None = None,
) -> Call[Result]:
    """Runs a command: text for a shell, or a list, which no shell reads."""
    args = session.exec_args(command, events=True, cwd=cwd, env=env, timeout=timeout, max_output=max_output)
    return Call(args, Events(on_stdout, on_stderr, os.fspath(cwd) if cwd else None), input)


def python(
    session: Handle,
    code: str,
    *,
    timeout: Time | None = None,
    max_output: Size | None = None,
    restart: bool = False,
    interpreter: Path | None = None,
    on_stdout: OnText | None = None,
    on_stderr: OnText | None = None,
) -> Call[Result]:
    """Runs a cell. Its variables last until one has `restart`. That one, or the first, can name an `interpreter`."""
    args = session.args(
        "python", "-", events=True, timeout=timeout, max_output=max_output, restart=restart, interpreter=interpreter
    )
    return Call(args, Events(on_stdout, on_stderr), code)


def start(
    session: Handle,
    command: Command,
    *,
    cwd: Path | None = None,
    env: Environment | None = None,
    timeout: Time | None = None,
) -> Call[str]:
    """Starts a command in the background, and returns the id of that task. Raises Error if it cannot start."""
    args = session.exec_args(command, json=True, detach=True, cwd=cwd, env=env, timeout=timeout)
    return Call(args, Whole(lambda output, end: str(checked(output, end)["task"])))


def logs(session: Handle, task: str) -> Call[str]:
    """What a task has printed so far: its stdout, and then its stderr."""

    def convert(output: bytearray, end: Exit) -> str:
        _succeeded(output, end)
        return output.decode(errors="replace") + end.stderr

    return Call(session.args("logs", task), Whole(convert))


def wait(session: Handle, task: str) -> Call[Result]:
    """Waits for a task to end."""

    def convert(output: bytearray, end: Exit) -> Result:
        report = end.report(output)
        if report["status"] == "error" or report.get("closed"):
            raise error_in(report)
        return load_result(report, end.status, report["stdout"].encode(), report["stderr"].encode())

    return Call(session.args("wait", task, json=True), Whole(convert))


def kill(session: Handle, task: str) -> Call[None]:
    """Ends a task, and all that it started."""
    return Call(session.args("kill", task), Whole(_succeeded))


def write(session: Handle, path: Path, data: str | bytes) -> Call[None]:
    """Writes a file in the session, and makes the directories above it. Text is written as UTF-8."""

    def convert(output: bytearray, end: Exit) -> None:
        checked(output, end, path)

    return Call(session.args("put", "-", _operand(path), json=True), Whole(convert), data)


def read(session: Handle, path: Path, *, limit: int | None = None) -> Call[bytes]:
    """Reads a file in the session. One of more than `limit` bytes is an OSError, with the errno EFBIG."""
    return Call(session.args("get", _operand(path), "-", json=True), _Contents(os.fspath(path), limit))


def put(session: Handle, source: Path, destination: Path = ".") -> Call[list[str]]:
    """Copies a file or a directory from the host into the session, as `cp -r` would. Returns what it left out."""
    return Call(session.args("put", _operand(source), _operand(destination), json=True), _copied(source))


def get(session: Handle, source: Path, destination: Path = ".") -> Call[list[str]]:
    """Copies a file or a directory from the session to the host, as `cp -r` would. Returns what it left out."""
    return Call(session.args("get", _operand(source), _operand(destination), json=True), _copied(source))


def diff(session: Handle, *paths: Path) -> Call[Diff]:
    """The project's changes that have not been applied: all of them, or those at `paths`."""

    def convert(output: bytearray, end: Exit) -> Diff:
        report = checked(output, end)
        return Diff(load_all(Change, report["changes"]), report["patch"])

    return Call(session.args("diff", *map(os.fsdecode, paths), json=True, patch=True), Whole(convert))


def apply(session: Handle, *paths: Path, include_autorun: bool = False) -> Call[Applied]:
    """Makes the changes on the host, but for those that conflict with the host's own."""

    def convert(output: bytearray, end: Exit) -> Applied:
        report = checked(output, end)
        return Applied(*(load_all(Change, report[key]) for key in ("applied", "conflicts", "left_out")))

    args = session.args("apply", *map(os.fsdecode, paths), json=True, include_autorun=include_autorun)
    return Call(args, Whole(convert))


def discard(session: Handle) -> Call[None]:
    """Drops the project's changes."""
    return Call(session.args("discard"), Whole(_succeeded))


def checked(output: str | bytearray, end: Exit, path: Path | None = None) -> Any:
    """The program's JSON, unless that tells of a failure."""
    report = end.report(output)
    if isinstance(report, dict) and report.get("status") in ("error", "blocked"):
        raise error_in(report, None if path is None else os.fspath(path))
    return report


def _succeeded(output: bytearray, end: Exit) -> None:
    if end.status != 0:
        raise end.failure()


def _operand(path: Path) -> str:
    """To the program, a bare dash is a standard stream."""
    return "./-" if os.fspath(path) == "-" else os.fspath(path)


def _copied(source: Path) -> Whole[list[str]]:
    return Whole(lambda output, end: list(checked(output, end, source)["left_out"]))


class _Contents:
    def __init__(self, path: str, limit: int | None) -> None:
        self.path, self.limit, self.data = path, limit, bytearray()

    def feed(self, data: bytes) -> None:
        self.data += data
        if self.limit is not None and len(self.data) > self.limit:
            raise OSError(errno.EFBIG, f"File is larger than {self.limit} bytes", self.path)

    def finish(self, end: Exit) -> bytes:
        checked(end.stderr.strip().rpartition("\n")[2], end, self.path)
        return bytes(self.data)
