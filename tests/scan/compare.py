#!/usr/bin/python3
"""Checks that the scan's shortcuts change no finding and no verdict, on files and on changed copies of them.

usage: compare.py HOOK SEED COPIES <PATHS     on a throwaway host. COPIES is for each file
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

hook, seed, copies = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
chance = random.Random(seed)


def at_one(pattern, change):
    def mutate(text):
        found = list(re.finditer(pattern, text))
        if not found:
            return text
        match = chance.choice(found)
        return text[: match.start()] + change(match[0]) + text[match.end() :]

    return mutate


def cut(word, glue):
    place = chance.randrange(1, len(word))
    return word[:place] + glue + word[place:]


MUTATIONS = [
    at_one(r"[a-z]", lambda letter: chance.choice(["\\x%02x", "\\u%04x", "\\%03o"]) % ord(letter)),
    at_one(r"[a-z]", lambda letter: "\\" + letter),
    at_one(r'"\w[^"\n]+"', lambda string: cut(string, chance.choice(['" + "', '""', '" "']))),
    at_one(r"\w{2,}", lambda word: cut(word, chance.choice(["\\\n", "''"]))),
    at_one(r"[ .(]", lambda gap: " \\\n " + gap),
    at_one(r"[a-z]", lambda letter: chr(ord(letter) - ord("a") + 0xFF41)),
    at_one(r"[kis]", {"k": "\u212a", "i": "\u0130", "s": "\u017f"}.get),
    at_one(r" ", lambda _: chance.choice("\t\v\f\u00a0")),
    at_one(r"\w+", str.swapcase),
    at_one(r"[\"'()|&;:]|\bdo(ne)?\b", lambda _: ""),
    at_one(r" ", lambda _: chance.choice([" | ", " ; ", " && ", " > ", " ( ", " ) ", " done ", " 2>&", "\n", " # ", "="])),
]


def scan(work, policy, paths):
    """Each file's findings, and whether any of it was left unscanned."""
    (work / f"{policy}.yaml").write_text(f"scan: {{shortcuts: {policy}}}")
    command = [hook, "--policy", work / f"{policy}.yaml", "--cache", work / policy, *paths]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    return {
        path: (
            [finding for finding in report.get("findings", []) if finding["file"] == str(path)],
            any(f"scan {path}:" in gap or "scan the code:" in gap for gap in report.get("skipped", [])),
        )
        for path in paths
    }


def texts():
    for path in map(Path, sys.stdin.read().splitlines()):
        suffix = path.suffix if path.suffix in (".py", ".js") else ".sh"
        text = path.read_text(errors="ignore")
        for copy in range(copies + 1):
            yield suffix, chance.choice(MUTATIONS)(text) if copy else text


def main(work):
    paths = []
    for number, (suffix, text) in enumerate(texts()):
        # Each is alone in its directory, so that it brings in no other.
        paths.append(work / "a/b/c/d" / str(number) / f"code{suffix}")
        paths[-1].parent.mkdir(parents=True)
        paths[-1].write_text(text)
    for attempt in range(600):
        if len(list(work.glob("true/conditions-*-??"))) == 2 and len(list(work.glob("true/resident-*"))) == 2:
            break
        (work / "first.py").write_text(f"import subprocess # {attempt}")
        scan(work, "true", [work / "first.py"])
        time.sleep(0.1)
    else:
        sys.exit("the shortcuts never became ready")
    slow, quick = scan(work, "false", paths), {}
    paths.sort(key=lambda path: path.suffix)
    for first in range(0, len(paths), 12):
        quick |= scan(work, "true", paths[first : first + 12])
    wrong = [path for path in paths if slow[path] != quick[path]]
    for path in wrong:
        print(f"{path.read_text()[:600]!r}\n  slow: {slow[path]}\n  quick: {quick[path]}")
    found, unscanned = (sum(bool(result[part]) for result in slow.values()) for part in (0, 1))
    print(f"{len(paths)} files, {found} with findings, {unscanned} unscanned, {len(wrong)} differ")
    return bool(wrong)


with tempfile.TemporaryDirectory() as directory:
    sys.exit(main(Path(directory)))
