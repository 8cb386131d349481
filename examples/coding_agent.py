"""A coding agent: it runs a project's tests, fixes the failure, and shows its diff. The project is not changed.

usage: python coding_agent.py
"""

import pathlib
import sys

import maisbx

PROJECT = pathlib.Path(__file__).parent / "project"
TRIES = 3


def propose_fix(source: str, failure: str) -> str:
    """Stands in for a model, which would be given the same two texts."""
    return source.replace("ordered[middle]  # odd or even", "(ordered[middle] + ordered[~middle]) / 2")


with maisbx.Session(project=PROJECT, env={"PYTHONDONTWRITEBYTECODE": "1"}) as box:
    for _ in range(TRIES):
        tests = box.exec("python -m unittest", timeout=60)
        print("The tests", "pass" if tests.ok else "fail")
        if tests.ok:
            break
        box.write("stats.py", propose_fix(box.read("stats.py").decode(), tests.stderr))
    print(box.diff())
    box.discard()  # box.apply() would write the fix to the project.
sys.exit(0 if tests.ok else 1)
