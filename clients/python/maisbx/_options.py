"""Keyword arguments, and the flags that they become."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

Path = str | os.PathLike[str]
Time = float | str
"""Seconds, or text such as "5min"."""
Size = int | str
"""Bytes, or text such as "512m"."""
Environment = Mapping[str, str | None]
"""None passes on this process's own value, which then does not show in `ps`."""


class Options(TypedDict, total=False):
    """Each is the flag of `maisbx sandbox` with that name. None leaves the flag out."""

    trust: str | None
    policy: Path | None
    audit_dir: Path | None
    root: Path | None
    timeout: Time | None
    memory: Size | None
    cpus: float | None
    pids: int | None
    file_size: Size | None
    max_output: Size | None
    disk: Size | None
    env: Environment | None
    label: Mapping[str, str] | None
    allow: Iterable[str] | None
    allow_command: Iterable[str] | None
    ro: Iterable[Path] | Path | None
    rw: Iterable[Path] | Path | None
    project: Path | None
    hide: Iterable[str] | None
    show: Iterable[str] | None
    workdir: Path | None
    image: str | None
    rootfs: Path | None
    isolation: Literal["namespaces", "gvisor"] | None


class SessionOptions(Options, total=False):
    """Each is the flag of `maisbx session open` with that name."""

    name: str | None
    idle: Time | None
    lifetime: Time | None


def check_names(options: Iterable[str], known: Iterable[str]) -> None:
    if unknown := sorted(set(options) - set(known)):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}: choose from {', '.join(known)}")


def flags(**options: object) -> list[str]:
    """Each value is joined to its flag, so none can be taken for a flag itself."""
    return [f"--{name.replace('_', '-')}={text}" for name, value in options.items() for text in _texts(value)]


def _texts(value: object) -> list[str]:
    match value:
        case None | False:
            return []
        case True:
            return ["true"]
        case float() if math.isfinite(value):
            return [f"{value:.6f}".rstrip("0").rstrip(".")]
        case str() | bytes() | os.PathLike():
            return [os.fsdecode(value)]
        case Mapping():
            return [_pair(name, text) for name, text in value.items()]
        case Iterable():
            return [text for item in value for text in _texts(item)]
    return [str(value)]


def _pair(name: str, text: str | None) -> str:
    if "=" in name:
        raise ValueError(f"a name cannot hold '=': {name!r}")
    return name if text is None else f"{name}={text}"
