"""A grader: 200 solutions run in parallel, each in a sandbox of its own. The expected answer stays outside.

usage: python grader.py

The task is to print the sum of the numbers on standard input. `generate` stands in for a model.
"""

import collections
import os
from concurrent.futures import ThreadPoolExecutor

import maisbx

INPUT, EXPECTED = "3 4 5\n", "12\n"
FAULTY = {
    7: "while True: pass",
    8: "print(len('x' * 10**9))",
    9: "import os; print(open(os.path.expanduser('~/.ssh/id_rsa')).read())",
}


def generate(number: int) -> str:
    name = f"numbers_{number}"
    answer = [f"sum({name})", f"sum({name}[::-1])", f"max({name})", f"sum({name}) / 0"][number % 4]
    return FAULTY.get(number, f"{name} = [int(word) for word in input().split()]\nprint({answer})")


def grade(solution: str) -> str:
    result = maisbx.run(solution, input=INPUT, trust="untrusted", timeout=5, memory="128m")
    if result.ok:
        return "correct" if result.stdout == EXPECTED else "wrong"
    return result.status


with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    grades = collections.Counter(pool.map(grade, map(generate, range(200))))
for name, count in sorted(grades.items()):
    print(f"{count:3} {name}")
