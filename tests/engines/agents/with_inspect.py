"""Runs each argument as Python through Inspect, and prints the replies and the file `answer`."""

import argparse
import sys

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import bash, python
from inspect_ai.util import sandbox

parser = argparse.ArgumentParser()
parser.add_argument("--python-tool", action="store_true")
parser.add_argument("snippets", nargs="*")
args = parser.parse_args()
replies: list[str] = []


async def run(code: str) -> object:
    if args.python_tool:
        return await python()(code)
    await sandbox().write_file("job.py", code)
    return await bash()("python job.py")


@solver
def snippets() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        for code in args.snippets:
            replies.append(f"0 {str(await run(code)).strip()}")
        replies.append(await sandbox().read_file("answer"))
        return state

    return solve


task = inspect_ai.Task([Sample("No model reads this.")], solver=snippets(), sandbox="docker")
(log,) = inspect_ai.eval(task, model=None, display="none")
print(*replies, sep="\n")
if log.error:
    sys.exit(log.error.message)
