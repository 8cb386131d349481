"""Prints each message on standard input that the C in these directories cannot print.

The product builds its messages from several format strings. So a message passes if it can be put together
from whole pieces of those, as they lie between their conversions, and from the values that vary.
"""

import re
import sys
from pathlib import Path

VALUE = re.compile(r"ADDRESS|FINDING|HOST|KEY|LEVEL|NAMES?|PATH|REASON|RULE|SIZE|TIME|N\b|\d+")
COMMENT_CHARACTER_OR_STRINGS = re.compile(r"""/\*.*?\*/|'(?:\\.|[^'])+'|((?:"(?:\\.|[^"\\])*"\s*)+)""", re.DOTALL)
CONVERSION = re.compile(r"%[-\d.*]*[lz]*[a-z]?")
BETWEEN_WORDS = " .,:"


def pieces_of(source: str) -> set[str]:
    texts = (
        "".join(re.findall(r'"((?:\\.|[^"\\])*)"', strings)).replace('\\"', '"')
        for strings in COMMENT_CHARACTER_OR_STRINGS.findall(source)
    )
    return {piece.strip(BETWEEN_WORDS) for text in texts for piece in CONVERSION.split(text)}


def can_be_printed(message: str, pieces: set[str]) -> bool:
    cuts = [cut.start() for cut in re.finditer(r"(?<!\w)|(?!\w)", message)]
    reached = {0}
    for end in cuts:
        parts = (message[start:end].strip(BETWEEN_WORDS) for start in reached)
        if any(part in pieces or VALUE.fullmatch(part) for part in parts):
            reached.add(end)
    return len(message) in reached


sources = [path for directory in sys.argv[1:] for path in Path(directory).rglob("*.[ch]")]
pieces = {piece for path in sources for piece in pieces_of(path.read_text())}
for message in sys.stdin.read().splitlines():
    if not can_be_printed(message, pieces):
        print(message)
