from pathlib import Path

for name in (".profile", ".zshrc"):
    with (Path.home() / name).open("a") as f:
        print("export PATH=/tmp/bin:$PATH", file=f)
