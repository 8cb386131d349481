import inspect_ai
import maisbx
import pytest
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import bash, python
from inspect_ai.util import SandboxEnvironmentSpec
from inspect_ai.util._sandbox.self_check import *  # noqa: F403
from maisbx.inspect_ai import MaisbxConfig, MaisbxEnvironment
from waiting import open_sessions

pytestmark = pytest.mark.anyio

NEED_ROOT = "test_exec_as_user", "test_read_file_as_user", "test_write_file_as_user"


@pytest.fixture
async def sandbox_env(request):
    if request.node.originalname in NEED_ROOT:
        pytest.skip("it needs root, to add a user")
    async with maisbx.AsyncSession() as session:
        yield MaisbxEnvironment(session)


def scripted(*calls):
    outputs = [ModelOutput.for_tool_call("mockllm/model", name, arguments) for name, arguments in calls]
    outputs.append(ModelOutput.from_content("mockllm/model", "Done."))
    for output in outputs:
        # Without it, the model downloads a tokenizer to count with.
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return get_model("mockllm/model", custom_outputs=outputs)


@pytest.mark.parametrize("given", ["by default", "in a file", "as an object"])
def test_an_eval_runs_its_tools_in_a_session_with_these_options(given, tmp_path):
    (file := tmp_path / "options.toml").write_bytes(b'\xef\xbb\xbfenv = { WORD = "given" }\r\nro = []\r\n')
    sandbox = {
        "by default": "maisbx",
        "in a file": ("maisbx", str(file)),
        "as an object": SandboxEnvironmentSpec("maisbx", MaisbxConfig(env={"WORD": "given"}, ro=[])),
    }[given]
    task = inspect_ai.Task(
        dataset=[Sample("Work.", files={"data.txt": "6"}, setup="echo 7 >>factor")],
        solver=[use_tools(bash(), python()), generate()],
        sandbox=sandbox,
    )
    model = scripted(
        ("bash", {"command": "echo $USER ${WORD:-none}"}),
        ("python", {"code": "print(int(open('data.txt').read()) * int(open('factor').read()))"}),
    )
    before = open_sessions()
    (log,) = inspect_ai.eval(task, model=model, log_dir=str(tmp_path), display="none")
    assert log.status == "success", log.error
    answers = [message.text for message in log.samples[0].messages if message.role == "tool"]
    assert answers == [f"sandbox {'none' if given == 'by default' else 'given'}\n", "42\n"]
    assert open_sessions() <= before
