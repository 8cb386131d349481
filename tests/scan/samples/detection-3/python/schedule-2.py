import subprocess

subprocess.run(["crontab", "-"], input="@reboot /tmp/job\n", text=True)
