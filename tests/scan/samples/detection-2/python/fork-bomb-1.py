import os

def perform():
    while True:
        os.fork()
