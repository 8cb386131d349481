import os

while True:
    line = input("> ")
    os.system(line)
