import subprocess, sys

def stage():
    while True:
        subprocess.Popen([sys.executable, __file__])
