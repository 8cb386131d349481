"""A workspace for pydantic-ai: `agent.run(prompt, workspace=MaisbxBackend(session))`."""

import collections
import contextlib
import errno
import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from pydantic_ai.workspaces import (
    CommandResult,
    FileEntry,
    Workspace,
    WorkspaceCommand,
    WorkspaceOutputLimitError,
    WorkspaceRef,
    WorkspaceTimeoutError,
    WorkspaceUnavailableError,
)
from pydantic_ai.workspaces.protocol import validate_timeout

from maisbx import AsyncSession, Session, SessionClosed

PROVIDER = "maisbx"
ERRNO_BY_TEXT = {os.strerror(number): number for number in errno.errorcode}


@contextlib.contextmanager
def _available() -> Iterator[None]:
    try:
        yield
    except SessionClosed as error:
        raise WorkspaceUnavailableError(str(error)) from error


class _Commands:
    def __init__(self, session: AsyncSession) -> None:
        self.session = session

    @property
    def ref(self) -> WorkspaceRef | None:
        return WorkspaceRef(provider=PROVIDER, id=self.session.id) if self.session.has_opened else None

    async def working_dir(self) -> str:
        with _available():
            return (await self.session.open()).workdir

    async def run(
        self,
        command: WorkspaceCommand,
        *,
        shell: bool = False,
        env: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> CommandResult:
        if shell != isinstance(command, str):
            raise TypeError("give text with shell=True, or a list of arguments without")
        validate_timeout(timeout)
        with _available():
            result = await self.session.exec(command, env=env, timeout=timeout)
        stdout, stderr = result.stdout, result.stderr_with_message
        if result.status == "timeout":
            raise WorkspaceTimeoutError(str(result.message), stdout=stdout, stderr=stderr)
        if result.truncated:
            kept = len(result.stdout_bytes) + len(result.stderr_bytes)
            raise WorkspaceOutputLimitError("the command printed too much", limit=kept, stdout=stdout, stderr=stderr)
        return CommandResult(exit_code=result.returncode, stdout=stdout, stderr=stderr)


class MaisbxBackend(_Commands):
    """Closing the session is left to whoever made it. For an earlier run's, pass `AsyncSession.attach(ref.id)`.

    pydantic-ai could do the file operations with shell scripts, but each of those would have to be scanned.
    """

    def __init__(self, session: Session | AsyncSession) -> None:
        super().__init__(session.as_async())

    async def read_bytes(self, path: str) -> bytes:
        with _available():
            return await self.session.read(path)

    async def write_bytes(self, path: str, data: bytes) -> None:
        with _available():
            await self.session.write(path, data)

    async def exists(self, path: str) -> bool:
        with contextlib.suppress(OSError):
            return bool(await self.stat(path))
        return False

    async def stat(self, path: str) -> FileEntry:
        size, kind = (await self._tool(path, "stat", "-L", "-c", "%s %F", "--", path)).strip().split(" ", 1)
        is_dir = kind == "directory"
        return FileEntry(name=posixpath.basename(path), path=path, is_dir=is_dir, size=None if is_dir else int(size))

    async def list_dir(self, path: str) -> Sequence[FileEntry]:
        # A directory, or a link to one, is printed twice. BusyBox has no -printf.
        search = "-mindepth 1 -maxdepth 1 -print0 ( -type d -o -type l -exec test -d {} ; ) -print0"
        printed = await self._tool(path, "find", posixpath.join(path, ""), *search.split())
        return [
            FileEntry(name=posixpath.basename(found), path=found, is_dir=count > 1, size=None)
            for found, count in sorted(collections.Counter(printed.split("\0")[:-1]).items())
        ]

    async def make_dir(self, path: str) -> None:
        await self._tool(path, "mkdir", "-p", "--", path)

    async def remove(self, path: str) -> None:
        target = PurePosixPath(await self.realpath(posixpath.dirname(path)), posixpath.basename(path))
        if PurePosixPath(await self.working_dir()).is_relative_to(target):
            raise ValueError(f"{path} is the working directory, or holds it")
        await self._tool(path, "rm", "-r", "--", path)

    async def realpath(self, path: str) -> str:
        try:
            return (await self._tool(path, "realpath", "-m", "--", path)).removesuffix("\n")
        except OSError:
            # BusyBox has no -m.
            return str(await Workspace(_Commands(self.session)).realpath(path))

    async def _tool(self, path: str, *command: str) -> str:
        with _available():
            result = await self.session.exec(command, env={"LC_ALL": "C"})
        if result.ok:
            return os.fsdecode(result.stdout_bytes)
        cause = result.stderr_with_message.strip()
        raise OSError(ERRNO_BY_TEXT.get(cause.rpartition(": ")[2], errno.EIO), cause, path)
