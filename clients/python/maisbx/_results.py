"""What the program's JSON becomes. The fields have the names of its keys."""

import base64
import contextlib
import dataclasses
from typing import Any, Literal, TypeVar

from maisbx._receipt import Receipt

T = TypeVar("T")
Status = Literal["ok", "failed", "signal", "timeout", "memory", "output", "blocked", "error"]


@dataclasses.dataclass(frozen=True)
class Finding:
    scanner: str
    rule: str
    severity: str
    file: str | None
    line: int | None
    message: str


@dataclasses.dataclass(frozen=True)
class Scan:
    verdict: str
    cached: bool
    findings: list[Finding]


@dataclasses.dataclass(frozen=True)
class Usage:
    """A figure is None where the kernel has no counter."""

    wall_ms: int | None
    cpu_ms: int | None
    memory_peak_bytes: int | None
    pids_peak: int | None


@dataclasses.dataclass(frozen=True)
class Artifact:
    """A file that `out` returned."""

    path: str
    bytes: int
    sha256: str


@dataclasses.dataclass(frozen=True)
class Change:
    """How a file of the project differs from the host's."""

    path: str
    change: Literal["added", "modified", "deleted"]
    conflict: bool = False
    """The host's file has changed too."""
    left_out: str | None = None
    """Why `apply` will not take it."""


@dataclasses.dataclass(frozen=True)
class Diff:
    changes: list[Change]
    patch: str
    """For people, `git apply` and `patch -p1`."""

    def __str__(self) -> str:
        return self.patch

    def __bool__(self) -> bool:
        return bool(self.changes)


@dataclasses.dataclass(frozen=True)
class Applied:
    applied: list[Change]
    conflicts: list[Change]
    left_out: list[Change]


@dataclasses.dataclass(frozen=True)
class CellError:
    """The exception that a cell raised."""

    name: str
    value: str
    traceback: str


@dataclasses.dataclass(frozen=True)
class Result:
    """How a piece of code ended: by itself, refused, or stopped at a limit."""

    status: Status
    exit_code: int | None
    """None unless the code exited by itself."""
    signal: int | None
    returncode: int
    """As a shell would have it: also 123 if refused, 124 at the timeout, 127 if not found, or 128 plus the signal."""
    message: str | None
    """What maisbx refused, stopped or took away, and why."""
    notices: list[str]
    """What the code ran into, each with the next step."""
    stdout: str
    stderr: str
    stdout_bytes: bytes = dataclasses.field(repr=False)
    stderr_bytes: bytes = dataclasses.field(repr=False)
    truncated: bool
    trust: str
    scan: Scan | None
    usage: Usage | None
    denied: list[str]
    artifacts: list[Artifact]
    receipt: Receipt | None
    changes: list[Change] | None
    """With a project, all its changes so far."""
    results: list[dict[str, Any]]
    """A cell's figures and then its value, each keyed by MIME type."""
    error: CellError | None
    variables_lost: bool
    """The cell's interpreter ended, so the next cell starts afresh."""

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def remarks(self) -> str:
        """The notices and the message, as the command line prints them."""
        # A notice about the ending is the message, with the next step added.
        is_new = self.message and not any(notice.startswith(self.message) for notice in self.notices)
        return "".join(f"maisbx: {line}\n" for line in ([*self.notices, self.message] if is_new else self.notices))

    @property
    def stderr_with_message(self) -> str:
        """For a model, which should learn what maisbx took away."""
        if not self.remarks:
            return self.stderr
        gap = "\n" if self.stderr and not self.stderr.endswith("\n") else ""
        return self.stderr + gap + self.remarks

    @property
    def images(self) -> list[bytes]:
        """A cell's figures, as PNG files."""
        images = []
        for shown in self.results:
            # The code chooses what is there.
            with contextlib.suppress(KeyError, TypeError, ValueError):
                images.append(base64.b64decode(shown["image/png"], validate=True))
        return images


def load(kind: type[T], report: dict[str, Any], **others: Any) -> T:
    """Keys that a newer program has added are passed over."""
    fields = dataclasses.fields(kind)  # type: ignore[arg-type]
    wanted = (field.name for field in fields if field.name in report or field.default is dataclasses.MISSING)
    return kind(**{name: report.get(name) for name in wanted} | others)


def load_all(kind: type[T], reports: list[dict[str, Any]] | None) -> list[T]:
    return [load(kind, report) for report in reports or []]


def load_result(report: dict[str, Any], returncode: int, stdout: bytes, stderr: bytes) -> Result:
    scan, changes = report["scan"], report.get("changes")
    return load(
        Result,
        report,
        returncode=returncode,
        notices=report.get("notices", []),
        stdout=stdout.decode(errors="replace"),
        stderr=stderr.decode(errors="replace"),
        stdout_bytes=stdout,
        stderr_bytes=stderr,
        scan=scan and load(Scan, scan, findings=load_all(Finding, scan["findings"])),
        usage=report["usage"] and load(Usage, report["usage"]),
        artifacts=load_all(Artifact, report["artifacts"]),
        receipt=report["receipt"] and load(Receipt, report["receipt"]),
        changes=changes and load_all(Change, changes),
        results=report.get("results") or [],
        error=report.get("error") and load(CellError, report["error"]),
        variables_lost=report.get("variables_lost", False),
    )
