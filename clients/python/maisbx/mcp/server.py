"""The tools. None has an argument that reaches the level, a limit, a share or the allow-list."""

import contextlib
import importlib.metadata
from collections.abc import AsyncIterator
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import Field

from maisbx import SessionOptions
from maisbx.mcp import answers
from maisbx.mcp.sessions import Sessions

MAX_FILE_BYTES = 256 << 20
MAIN = "main"

Handle = Annotated[str, Field(description="Leave this out, unless you need a second, separate sandbox: then name it.")]
FilePath = Annotated[str, Field(description="In the sandbox: absolute, or relative to the working directory.")]


class Tools:
    """Each docstring is what the model is told of that tool."""

    def __init__(self, sessions: Sessions) -> None:
        self.sessions = sessions

    async def run_command(self, command: str, sandbox: Handle = MAIN) -> CallToolResult:
        """Run a shell command in an isolated Linux sandbox, and return its output and exit status.

        Files and background processes last between calls. Each call has a new shell in the working directory,
        so `cd` and `export` do not last. There is no root and no standard input.
        """
        async with self.sessions.use(sandbox) as session:
            return await answers.for_result(session, await session.exec(command))

    async def run_python(self, code: str, sandbox: Handle = MAIN) -> CallToolResult:
        """Run Python in the sandbox, like a notebook's cell: variables and imports last between calls.

        Returns what it prints, the value of its last expression, and matplotlib's figures as images.
        """
        async with self.sessions.use(sandbox) as session:
            return await answers.for_result(session, await session.python(code))

    async def read_file(
        self,
        path: FilePath,
        offset: Annotated[int, Field(ge=0, description="The byte to start at.")] = 0,
        sandbox: Handle = MAIN,
    ) -> CallToolResult:
        """Read a file in the sandbox. Long text comes a page at a time, and a PNG or JPEG comes as an image."""
        async with self.sessions.use(sandbox) as session:
            return answers.for_file(await session.read(path, limit=MAX_FILE_BYTES), offset)

    async def write_file(self, path: FilePath, content: str, sandbox: Handle = MAIN) -> CallToolResult:
        """Create or replace a text file in the sandbox. Missing directories are made."""
        async with self.sessions.use(sandbox) as session:
            await session.write(path, content)
            return answers.answer(f"Wrote {len(content.encode())} bytes to {path}")

    async def show_changes(self, sandbox: Handle = MAIN) -> CallToolResult:
        """Show how the sandbox's copy of the project differs from the user's, as a list and a unified diff."""
        async with self.sessions.use(sandbox) as session:
            if not (diff := await session.diff()):
                return answers.answer("The project has no changes.")
            text = await answers.shortened(session, f"{answers.listed(diff.changes)}\n\n{diff.patch}")
            return answers.answer(f"{text}\n[The user can take these with `maisbx session apply {session.id}`.]")

    async def apply_changes(self, sandbox: Handle = MAIN) -> CallToolResult:
        """Write the sandbox's changes to the user's real project. Check them with show_changes first."""
        async with self.sessions.use(sandbox) as session:
            done = await session.apply()
            text = answers.listed(done.applied + done.conflicts + done.left_out) or "The project has no changes."
            return answers.answer(await answers.shortened(session, text), is_error=bool(done.conflicts))


def _instructions(options: SessionOptions) -> str:
    hosts = ", ".join(options.get("allow") or [])
    lines = [
        "These tools work in a sandbox. Code is scanned before it runs, and a line from maisbx says what was refused.",
        f"The only network access is to: {hosts}." if hosts else "Expect no network access.",
    ]
    if options.get("project"):
        lines.append("The working directory is a copy of the user's project, which is unchanged until applied to.")
    return " ".join(lines)


def serve(options: SessionOptions, *, may_apply: bool) -> None:
    sessions = Sessions(options)
    tools = Tools(sessions)

    @contextlib.asynccontextmanager
    async def lifespan(server: MCPServer[None]) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await sessions.close()

    server = MCPServer(
        "maisbx",
        version=importlib.metadata.version("maisbx"),
        instructions=_instructions(options),
        lifespan=lifespan,
        log_level="WARNING",
    )
    reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    works = ToolAnnotations(destructive_hint=bool(options.get("rw")), open_world_hint=bool(options.get("allow")))
    for tool, annotations, is_offered in (
        (tools.run_command, works, True),
        (tools.run_python, works, True),
        (tools.read_file, reads, True),
        (tools.write_file, works, True),
        (tools.show_changes, reads, bool(options.get("project"))),
        (tools.apply_changes, ToolAnnotations(destructive_hint=True, open_world_hint=False), may_apply),
    ):
        if is_offered:
            server.add_tool(tool, annotations=annotations, structured_output=False)
    server.run("stdio")
