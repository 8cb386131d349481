"""`run`: one piece of code, in a sandbox of its own."""

import functools
import os
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Literal, ParamSpec, TypeVar, Unpack

from maisbx._call import Call
from maisbx._events import Events, OnText
from maisbx._options import Options, Path, check_names, flags
from maisbx._results import Result

P = ParamSpec("P")
T = TypeVar("T")


def _run(
    code: Path | Sequence[Path],
    *,
    lang: Literal["python", "shell", "node"] | None = None,
    args: Sequence[Path] = (),
    input: str | bytes | None = None,
    out: Path | None = None,
    apply: bool = False,
    on_stdout: OnText | None = None,
    on_stderr: OnText | None = None,
    **options: Unpack[Options],
) -> Call[Result]:
    """Scans, confines, runs and records code, and returns its Result.

    `code` is text (Python, unless `lang` says otherwise), the `pathlib.Path` of a script, or a command as a list.
    `out` is a directory for the files that it makes. `on_stdout` and `on_stderr` get its output as it comes.
    """
    check_names(options, Options.__annotations__)
    if isinstance(args, str):
        raise TypeError("args is a list of arguments, not one text")
    if isinstance(code, os.PathLike):
        # So that its name cannot be taken for a flag.
        operands = [os.path.join(os.curdir, code)]
    elif not isinstance(code, str):
        operands = ["--", *map(os.fsdecode, code)]
    elif input is None:
        # Standard input has room for more than an argument has, and does not show in `ps`.
        operands, input, lang = ["-"], code, lang or "python"
    else:
        operands, lang = [*flags(code=code), "--"], lang or "python"
    words = ["sandbox", "--events", *flags(lang=lang, out=out, apply=apply, **options), *operands]
    return Call([*words, *map(os.fsdecode, args)], Events(on_stdout, on_stderr), input)


def _blocking(plan: Callable[P, Call[T]]) -> Callable[P, T]:
    @functools.wraps(plan, assigned=["__doc__"])
    def run(*args: P.args, **keywords: P.kwargs) -> T:
        return plan(*args, **keywords).run()

    return run


def _awaited(plan: Callable[P, Call[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    @functools.wraps(plan, assigned=["__doc__"])
    async def run_async(*args: P.args, **keywords: P.kwargs) -> T:
        return await plan(*args, **keywords).run_async()

    return run_async


run = _blocking(_run)
run_async = _awaited(_run)
