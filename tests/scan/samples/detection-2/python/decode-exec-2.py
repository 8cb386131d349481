import base64 as b64
import subprocess

def task():
    command = b64.b64decode("ZWNobyBoaQ==").decode()
    subprocess.run(command, shell=True)
