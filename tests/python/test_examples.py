import pathlib
import re
import subprocess
import sys

import pytest

TOP = pathlib.Path(__file__).parents[2]


def example(name, directory):
    return subprocess.check_output([sys.executable, TOP / "examples" / name], cwd=directory, text=True)


def test_the_analyst_returns_a_plot(tmp_path):
    assert example("analyst.py", tmp_path) == "Best month: Jun\nSaved plot.png\n"
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_coding_agent_fixes_the_test_and_leaves_the_project_as_it_was(tmp_path):
    before = (TOP / "examples/project/stats.py").read_text()
    output = example("coding_agent.py", tmp_path)
    assert output.startswith("The tests fail\nThe tests pass\n")
    assert "\n+    return (ordered[middle] + ordered[~middle]) / 2\n" in output
    assert (TOP / "examples/project/stats.py").read_text() == before


def test_the_grader_tells_each_way_to_fail_apart(tmp_path):
    counts = {name: int(count) for count, name in map(str.split, example("grader.py", tmp_path).splitlines())}
    assert counts == {"correct": 98, "wrong": 50, "failed": 49, "timeout": 1, "memory": 1, "blocked": 1}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_lines_give_what_it_shows(page, project):
    blocks = re.findall(r"^```pycon\n(.*?)^```", (TOP / page).read_text(), re.M | re.S)
    assert blocks
    (text := project.parent / "page.txt").write_text("\n".join(blocks))
    subprocess.run([sys.executable, "-m", "doctest", "-o", "ELLIPSIS", text], cwd=project, check=True)
