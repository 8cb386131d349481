"""Compares CPython's tests in the sandbox with a bare run, test by test. Start it through ./cpython."""

import argparse
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

HERE = Path(__file__).resolve().parent
MAISBX = Path(os.environ.get("MAISBX_BUILD", HERE.parents[1])) / "maisbx"
NOBODY = 65534
REPORT = "report.json"
TIMEOUT_S = 1800


def keep_names_local():
    """The tests look up names, and bind to the host's own. This /etc is the throwaway host's copy."""
    if os.environ.get("MAISBX_TEST_HOST") != "private":
        sys.exit("start this through tests/workloads/cpython")
    hosts = f"127.0.0.1 localhost {socket.gethostname()}\n::1 localhost\n"
    for name, text in (("resolv.conf", "nameserver 127.0.0.1\n"), ("hosts", hosts)):
        Path("/etc", name).unlink(missing_ok=True)
        Path("/etc", name).write_text(text)


def run_bare(command, directory):
    directory.mkdir()
    os.chown(directory, NOBODY, NOBODY)
    env = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": directory, "TMPDIR": directory, "LANG": "C.UTF-8"}
    done = subprocess.run(
        command, cwd=directory, env=env, user=NOBODY, group=NOBODY, extra_groups=[], timeout=TIMEOUT_S,
        start_new_session=True, input="", capture_output=True, text=True, errors="replace",
    )
    return read_report(directory, done.stdout + done.stderr)


def run_sandboxed(command, directory, flags):
    done = subprocess.run(
        [MAISBX, "sandbox", "--json", "--timeout", f"{TIMEOUT_S}s", "--out", directory, *flags, "--", *command],
        input=b"", stdout=subprocess.PIPE,
    )
    result = json.loads(done.stdout)
    if result["trust"] != "unknown" or result["status"] not in ("ok", "failed"):
        sys.exit(f"the sandbox ended with {result['status']} at {result['trust']}: {result['message']}")
    return read_report(directory, result["stdout"] + result["stderr"])


def read_report(directory, output):
    """Maps each test to its outcome and what it said."""
    outcomes = json.loads((directory / REPORT).read_text()) if (directory / REPORT).exists() else {}
    if not any(outcome == "passed" for outcome, _ in outcomes.values()):
        sys.exit(f"no test passed in {directory.name}:\n{output[-4000:]}")
    return outcomes


def read_expected(path):
    """A list of (pattern, outcome in the sandbox, text that the test must give, reason)."""
    expected, reason = [], None
    for line in path.read_text().splitlines():
        if line.startswith("\t"):
            expected.append((*re.split(r"\s+", line.strip(), maxsplit=2), reason))
        elif line and not line.startswith("#"):
            reason = line
    return expected


def explain(expected, name, outcome, said):
    for pattern, wanted, text, reason in expected:
        if fnmatchcase(name, pattern) and outcome == wanted and text in said:
            return reason
    return None


def compare(module, bare, sandboxed, expected):
    """Prints the module's line, and returns the reason for each difference: None if it has none."""
    absent, reasons, shared = ("absent", ""), [], Counter()
    for name in sorted(bare.keys() | sandboxed.keys()):
        (before, said_before), (after, said) = bare.get(name, absent), sandboxed.get(name, absent)
        if before != after:
            reasons.append(explain(expected, name, after, said))
            if not reasons[-1]:
                print(f"UNEXPECTED {name}: {before} bare, {after} in the sandbox\n{said or said_before}")
        elif after == "failed":
            shared[said_before.strip().rpartition("\n")[2]] += 1
    print(f"{module}: bare {tally(bare)}; sandbox {tally(sandboxed)}; {len(reasons)} differ", flush=True)
    for error, count in shared.most_common():
        print(f"{count:6} failed in both; bare with {error}", flush=True)
    return reasons


def tally(outcomes):
    counts = Counter(outcome for outcome, _ in outcomes.values())
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("passed", "skipped", "failed"))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--sqlite-tests", help="the directory that holds test_sqlite3")
    parser.add_argument("--expected", type=Path, default=HERE / "cpython-differences.txt")
    parser.add_argument("modules", nargs="+")
    options = parser.parse_args()
    keep_names_local()
    # The host starts us in the background, where these are ignored, and the bare run would inherit that.
    for number in (signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)
    scratch = Path(tempfile.mkdtemp(dir="/run"))
    scratch.chmod(0o755)
    expected, reasons, all_bare, all_sandboxed = read_expected(options.expected), Counter(), {}, {}
    for number, module in enumerate(options.modules):
        command = ["/usr/bin/python3", "-c", (HERE / "record.py").read_text(), REPORT, module]
        flags = ["--root", scratch / "state", "--audit-dir", scratch / "audit"]
        if module == "test_sqlite3":
            tests = shutil.copytree(options.sqlite_tests, scratch / "sqlite")
            command += [tests]
            flags += ["--ro", tests]
        # Short names, as the tests make Unix sockets in there.
        bare = run_bare(command, scratch / f"bare-{number}")
        sandboxed = run_sandboxed(command, scratch / f"sandbox-{number}", flags)
        reasons.update(compare(module, bare, sandboxed, expected))
        all_bare |= bare
        all_sandboxed |= sandboxed
    print(f"total: bare {tally(all_bare)}; sandbox {tally(all_sandboxed)}; {reasons.total()} differ")
    for reason, count in reasons.most_common():
        print(f"{count:6} {reason or 'UNEXPECTED'}")
    return None in reasons


if __name__ == "__main__":
    sys.exit(main())
