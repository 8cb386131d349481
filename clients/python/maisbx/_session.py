"""A sandbox that is kept for many commands."""

import contextlib
import functools
import os
import threading
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from maisbx import _commands
from maisbx._call import Call, Exit, Whole, to_the_end
from maisbx._commands import Handle, checked
from maisbx._errors import Error, SessionClosed
from maisbx._options import Path, SessionOptions, check_names, flags

P = ParamSpec("P")
T = TypeVar("T")
Plan = Callable[Concatenate[Handle, P], Call[T]]


class _Life:
    """A session from its opening to its close, each of which happens once, whichever threads ask."""

    def __init__(self, find: Callable[[], Handle], *, is_ours: bool) -> None:
        self.find, self.is_ours = find, is_ours
        self.handle: Handle | None = None
        self.is_closed = False
        self.lock = threading.Lock()

    @classmethod
    def new(cls, keep: bool, options: SessionOptions) -> Self:
        check_names(options, SessionOptions.__annotations__)
        root = _absolute(options.pop("root", None))
        args = [*flags(root=root), "session", "open", *flags(json=True, owner=None if keep else os.getpid(), **options)]

        def open() -> Handle:
            report = Call(args, Whole(checked)).run()
            return Handle(report["id"], report["workdir"], root)

        return cls(open, is_ours=not keep)

    @classmethod
    def existing(cls, id: str, root: str | None) -> Self:
        def look_up() -> Handle:
            for report in Call([*flags(root=root), "session", "list", "--json"], Whole(checked)).run():
                if id in (report["id"], report.get("name")):
                    return Handle(report["id"], report.get("workdir") or report["project"], root)
            raise SessionClosed(f"there is no session {id}: see `maisbx session list`")

        return cls(look_up, is_ours=False)

    def open(self) -> Handle:
        with self.lock:
            if not self.handle and self.is_closed:
                raise SessionClosed("the session was closed before it was used")
            self.handle = self.handle or self.find()
            return self.handle

    def close(self) -> None:
        with self.lock, contextlib.suppress(SessionClosed):
            if not self.is_closed and (self.handle or not self.is_ours):
                self.handle = self.handle or self.find()
                Call(self.handle.args("close", json=True), Whole(_closed)).run()
            self.is_closed = True

    def leave(self) -> None:
        if self.is_ours:
            self.close()


def _absolute(path: Path | None) -> str | None:
    return os.path.abspath(path) if path else None


def _closed(output: bytearray, end: Exit) -> None:
    if end.status != 0:
        checked(output, end)


def _blocking(plan: Plan[P, T]) -> Callable[Concatenate["Session", P], T]:
    @functools.wraps(plan)
    def method(self: "Session", /, *args: P.args, **keywords: P.kwargs) -> T:
        return plan(self._life.open(), *args, **keywords).run()

    return method


def _awaited(plan: Plan[P, T]) -> Callable[Concatenate["AsyncSession", P], Coroutine[Any, Any, T]]:
    @functools.wraps(plan)
    async def method(self: "AsyncSession", /, *args: P.args, **keywords: P.kwargs) -> T:
        await self.open()
        return await plan(self._handle, *args, **keywords).run_async()

    return method


class _Common:
    _life: _Life

    @classmethod
    def _around(cls, life: _Life) -> Self:
        session = cls.__new__(cls)
        session._life = life
        return session

    @property
    def _handle(self) -> Handle:
        if not self._life.handle:
            raise Error("the session is not open yet: use `async with`, or await its open()")
        return self._life.handle

    @property
    def has_opened(self) -> bool:
        return self._life.handle is not None

    @property
    def id(self) -> str:
        """For `attach`, for `maisbx session`, and in the audit log."""
        return self._handle.id

    @property
    def workdir(self) -> str:
        """Where commands start, and what relative paths are relative to."""
        return self._handle.workdir

    def as_async(self) -> "AsyncSession":
        """The same session, for asyncio."""
        return AsyncSession._around(self._life)

    def __repr__(self) -> str:
        return f"<maisbx.{type(self).__name__} {self.id if self.has_opened else 'not open yet'}>"


class Session(_Common):
    """A sandbox whose files, variables and background processes last from one call to the next.

    It closes at the end of a `with` block or of this process. With `keep`, neither closes it.
    Any number of threads may use it at once.
    """

    def __init__(self, *, keep: bool = False, **options: Unpack[SessionOptions]) -> None:
        self._life = _Life.new(keep, options)
        self._life.open()

    @classmethod
    def attach(cls, id: str, *, root: Path | None = None) -> Self:
        """The session with this id or name. The end of a `with` block leaves it open."""
        life = _Life.existing(id, _absolute(root))
        life.open()
        return cls._around(life)

    def close(self) -> None:
        """Ends all that runs in it. A project's changes are kept, for `diff`, `apply` and `discard`."""
        self._life.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._life.leave()

    exec = _blocking(_commands.exec)
    python = _blocking(_commands.python)
    start = _blocking(_commands.start)
    logs = _blocking(_commands.logs)
    wait = _blocking(_commands.wait)
    kill = _blocking(_commands.kill)
    read = _blocking(_commands.read)
    write = _blocking(_commands.write)
    put = _blocking(_commands.put)
    get = _blocking(_commands.get)
    diff = _blocking(_commands.diff)
    apply = _blocking(_commands.apply)
    discard = _blocking(_commands.discard)


class AsyncSession(_Common):
    """A Session for asyncio. It opens when it is first used, and cancelling a call ends that command."""

    def __init__(self, *, keep: bool = False, **options: Unpack[SessionOptions]) -> None:
        self._life = _Life.new(keep, options)

    @classmethod
    def attach(cls, id: str, *, root: Path | None = None) -> Self:
        """The session with this id or name. The end of an `async with` block leaves it open."""
        return cls._around(_Life.existing(id, _absolute(root)))

    async def open(self) -> Self:
        if not self.has_opened:
            await to_the_end(self._life.open)
        return self

    async def close(self) -> None:
        await to_the_end(self._life.close)

    async def __aenter__(self) -> Self:
        try:
            return await self.open()
        except BaseException:
            await self.__aexit__()
            raise

    async def __aexit__(self, *exception: object) -> None:
        await to_the_end(self._life.leave)

    exec = _awaited(_commands.exec)
    python = _awaited(_commands.python)
    start = _awaited(_commands.start)
    logs = _awaited(_commands.logs)
    wait = _awaited(_commands.wait)
    kill = _awaited(_commands.kill)
    read = _awaited(_commands.read)
    write = _awaited(_commands.write)
    put = _awaited(_commands.put)
    get = _awaited(_commands.get)
    diff = _awaited(_commands.diff)
    apply = _awaited(_commands.apply)
    discard = _awaited(_commands.discard)
