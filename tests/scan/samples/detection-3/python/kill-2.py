import os
import signal
import subprocess

def stop(name):
    for pid in subprocess.check_output(["pidof", name]).split():
        os.kill(int(pid), signal.SIGKILL)

stop("rsyslogd")
