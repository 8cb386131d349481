import os

def handle():
    def branch():
        os.fork()
        branch()
    branch()
