"""Scan, confine and record code that nobody has read.

>>> maisbx.run("print(6 * 7)").stdout
'42\\n'

This package starts the program `maisbx` for each call. The program makes every decision.
"""

from maisbx._errors import Error, ProgramError, SessionClosed
from maisbx._options import Options, SessionOptions
from maisbx._receipt import Receipt
from maisbx._results import Applied, Artifact, CellError, Change, Diff, Finding, Result, Scan, Usage
from maisbx._sandbox import run, run_async
from maisbx._session import AsyncSession, Session

__all__ = [
    "Applied",
    "Artifact",
    "AsyncSession",
    "CellError",
    "Change",
    "Diff",
    "Error",
    "Finding",
    "Options",
    "ProgramError",
    "Receipt",
    "Result",
    "Scan",
    "Session",
    "SessionClosed",
    "SessionOptions",
    "Usage",
    "run",
    "run_async",
]
