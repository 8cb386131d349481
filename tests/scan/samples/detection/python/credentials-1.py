from pathlib import Path

def routine():
    target = Path.home() / ".aws" / "credentials"
    return target.read_text()
