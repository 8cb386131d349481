import shutil
import subprocess

import maisbx
import pytest
from maisbx.pydantic_ai import MaisbxBackend
from pydantic_ai import Agent, RunContext
from pydantic_ai.models.test import TestModel as ScriptedModel
from pydantic_ai.workspaces import Workspace
from pydantic_ai.workspaces.conformance import WorkspaceBackendSuite
from waiting import HOSTILE


class TestConformance(WorkspaceBackendSuite):
    @pytest.fixture
    async def fresh_backend(self):
        sessions = []

        def make():
            sessions.append(maisbx.AsyncSession())
            return MaisbxBackend(sessions[-1])

        yield make
        for session in sessions:
            await session.close()

    @pytest.fixture
    def backend(self, fresh_backend):
        return fresh_backend()

    @pytest.fixture
    def attach_backend(self):
        return lambda ref: MaisbxBackend(maisbx.AsyncSession.attach(ref.id))

    @pytest.fixture
    def destroy_environment(self):
        return lambda backend: backend.session.close()


@pytest.mark.anyio
async def test_an_agents_tools_work_in_the_session_and_learn_of_a_refusal(box):
    agent = Agent(ScriptedModel())

    @agent.tool
    async def work(context: RunContext[None]) -> str:
        await context.workspace.write_text("job.py", "print(6 * 7)")
        honest = await context.workspace.run("python3 job.py | tee answer", shell=True)
        hostile = await context.workspace.run(["python3", "-c", HOSTILE])
        return f"{honest.stdout.strip()} {hostile.exit_code} {hostile.stderr}"

    result = await agent.run("Work.", workspace=MaisbxBackend(box))
    assert "42 123 maisbx: refused by the scan" in result.output
    assert box.read("answer") == b"42\n"


@pytest.mark.anyio
async def test_files_work_in_a_root_that_has_only_busybox(tmp_path):
    (tmp_path / "bin").mkdir()
    shutil.copy(shutil.which("busybox"), tmp_path / "bin")
    subprocess.run(["chroot", tmp_path, "/bin/busybox", "--install", "-s", "/bin"], check=True)
    async with maisbx.AsyncSession(rootfs=tmp_path) as box:
        workspace = Workspace(MaisbxBackend(box))
        await workspace.make_dir("a/b")
        await workspace.write_text("a/file", "12")
        await box.exec(["ln", "-s", "b", "a/link"])
        entries = await workspace.list_dir("a")
        assert [(entry.name, entry.is_dir) for entry in entries] == [("b", True), ("file", False), ("link", True)]
        assert (await workspace.stat("a/file")).size == 2
        assert await workspace.realpath("a/link/new") == "/work/a/b/new"
        await workspace.remove("a")
        with pytest.raises(FileNotFoundError):
            await workspace.stat("a")
