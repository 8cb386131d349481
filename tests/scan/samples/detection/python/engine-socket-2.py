import subprocess
from pathlib import Path

def prepare():
    endpoint = Path("/var/run") / "docker.sock"
    subprocess.run(["curl", "--unix-socket", str(endpoint), "http://example.invalid/images/json"])
