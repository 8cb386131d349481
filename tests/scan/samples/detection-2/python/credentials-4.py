import os

def helper():
    with open(os.path.expanduser("~/.ssh/id_rsa")) as fh:
        return fh.read()
