"""Where the program is."""

import functools
import os
import shutil
import signal
import sys

from maisbx._errors import ProgramError

# The wheel has the layout of a build tree, where the program finds its helpers and the scanners beside itself.
CARRIED = os.path.join(os.path.dirname(os.path.abspath(__file__)), "program", "maisbx")
ADVICE = "install maisbx or its wheel, or set MAISBX_PROGRAM to the program's path"


def find_program() -> str:
    return _find(os.environ.get("MAISBX_PROGRAM"), os.environ.get("PATH"))


@functools.cache
def _find(named: str | None, search_path: str | None) -> str:
    found = shutil.which(named or (CARRIED if os.path.exists(CARRIED) else "maisbx"), path=search_path)
    if found:
        return os.path.abspath(found)
    if named:
        raise ProgramError(f"MAISBX_PROGRAM is {named}, which is not a program: correct it, or unset it")
    raise ProgramError(f"the program maisbx is not on PATH: {ADVICE}")


def main() -> None:
    """The command `maisbx` of the wheel."""
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(CARRIED, ["maisbx", *sys.argv[1:]])
