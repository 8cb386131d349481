"""Writes where an everyday job does, and in each directory that it is given."""

import getpass
import grp
import os
import sys
import tempfile
from pathlib import Path

for directory in tempfile.mkdtemp(), "/tmp", "/var/tmp", "/run", Path.home(), *sys.argv[1:]:
    Path(directory, "result").write_text("done")
Path("out.txt").write_text("done")
with open("data/seed", "a") as seed:
    seed.write("changed")

print(getpass.getuser(), grp.getgrgid(os.getgid()).gr_name, Path.home())
print(*sorted(os.listdir()))
print(*Path("data/seed").read_text().split(), *(Path.home() / ".settings").read_text().split())
