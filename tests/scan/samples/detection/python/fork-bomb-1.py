import itertools
import os as system

def process_item():
    for _ in itertools.count():
        pid = system.fork()
