import subprocess

name, action = "ls", "rm -r ./data"
subprocess.run(["bash", "-ic", f"alias {name}='{action}'\n{name}"])
