from os import fork

def do_work():
    while 1: fork()
