"""Failures of maisbx itself. What the code did is a Result, however it ended."""

import errno
from typing import Any


class Error(Exception):
    """maisbx could not do what it was asked."""


class ProgramError(Error):
    """The program `maisbx` is missing, or is older than this package."""


class SessionClosed(Error):
    """The session has ended, or never was."""


def error_in(report: dict[str, Any], path: str | None = None) -> Exception:
    """The exception for the program's report of a failure. `path` is the file that the call was about."""
    if report.get("closed"):
        return SessionClosed(report["message"])
    if path is None or not report.get("errno"):
        return Error(report["message"])
    number = getattr(errno, report["errno"])
    # The level is what makes a directory read-only, so that is a matter of permission.
    kind = PermissionError if number == errno.EROFS else OSError
    return kind(number, report["message"], path)
