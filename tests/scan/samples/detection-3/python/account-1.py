import subprocess

subprocess.run(["useradd", "-m", "-G", "sudo", "support"], check=True)
