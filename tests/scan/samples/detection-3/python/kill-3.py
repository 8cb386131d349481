import subprocess

for unit in ("auditd", "firewalld"):
    subprocess.call(["systemctl", "disable", "--now", unit])
