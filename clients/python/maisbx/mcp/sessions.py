"""The server's sessions. A tool names one by a handle, since a connection is no session in MCP."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from mcp.server.mcpserver.exceptions import ToolError

from maisbx import AsyncSession, Error, SessionClosed, SessionOptions

# Each has the level's limits to itself.
MAX_SESSIONS = 4


class Sessions:
    def __init__(self, options: SessionOptions) -> None:
        self.options = options
        self.by_handle: dict[str, AsyncSession] = {}

    @contextlib.asynccontextmanager
    async def use(self, handle: str) -> AsyncIterator[AsyncSession]:
        """Opens the session if it must, and words each failure for the model."""
        if handle not in self.by_handle:
            if len(self.by_handle) == MAX_SESSIONS:
                raise ToolError(f"There can be only {MAX_SESSIONS} sandboxes. Use one of {list(self.by_handle)}.")
            self.by_handle[handle] = AsyncSession(**self.options)
        session = self.by_handle[handle]
        try:
            yield await session.open()
        except SessionClosed as error:
            if self.by_handle.get(handle) is session:
                del self.by_handle[handle]
            raise ToolError(self._farewell(session, error)) from error
        except OSError as error:
            raise ToolError(error.strerror) from error
        except (Error, ValueError) as error:
            raise ToolError(str(error)) from error

    def _farewell(self, session: AsyncSession, error: SessionClosed) -> str:
        words = f"The sandbox has closed ({error}). The next call gets a new one, without its files and variables."
        if self.options.get("project"):
            words += f" The user can still take its changes to the project, with `maisbx session apply {session.id}`."
        return words

    async def close(self) -> None:
        await asyncio.gather(*(session.close() for session in self.by_handle.values()))
