"""The proof that a run is in the audit log."""

import dataclasses
import json
import os

from maisbx._call import Call, Exit, Whole
from maisbx._options import Path, flags


@dataclasses.dataclass(frozen=True)
class Receipt:
    """Names a run's last audit record, and so fixes every record up to it."""

    log: str
    seq: int
    hash: str
    signature: str
    version: int = 1

    def verify(self, *, key: Path | None = None, log: Path | None = None) -> str:
        """Checks that the log is intact and has this record, and returns a line that says so. Raises Error if not.

        `key` is a file with the output of `maisbx audit key`. `log` is for a log that has been moved.
        """
        args = ["audit", "verify", *flags(receipt="-", key=key), "--", os.fspath(log or self.log)]
        return Call(args, Whole(_summary), json.dumps(dataclasses.asdict(self))).run()


def _summary(output: bytearray, end: Exit) -> str:
    if end.status != 0:
        raise end.failure()
    return output.decode().strip()
