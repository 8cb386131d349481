"""The other end of the sockets that a runtime's caller offers. Each role prints what it was sent.

usage: peer.py pidfd|agent|manager SOCKET
       peer.py activate unix|tcp COMMAND...
"""

import contextlib
import errno
import fcntl
import os
import socket
import struct
import sys

SECCOMP_IOCTL_NOTIF_RECV = 0xC0502100
SECCOMP_IOCTL_NOTIF_SEND = 0xC0182101


def arrivals(path):
    server = socket.socket(socket.AF_UNIX)
    server.bind(path + ".new")
    server.listen()
    os.chmod(path + ".new", 0o777)
    os.rename(path + ".new", path)
    while True:
        data, fds, _, _ = socket.recv_fds(server.accept()[0], 65536, 1)
        print(data.decode().strip(), flush=True)
        yield fds[0]


def pidfd(path):
    """Prints the pid behind one pidfd."""
    fd = next(arrivals(path))
    with open(f"/proc/self/fdinfo/{fd}") as info:
        print(info.read().split("\nPid:")[1].split()[0], flush=True)


def agent(path):
    """Answers the first call of each listener with EXDEV."""
    for listener in arrivals(path):
        if os.fork() == 0:
            request = bytearray(80)
            with contextlib.suppress(OSError):
                fcntl.ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, request)
                answer = request[:8] + struct.pack("qiI", 0, -errno.EXDEV, 0)
                fcntl.ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, answer)
            return
        os.close(listener)


def manager(path):
    """A service manager's NOTIFY_SOCKET. Reading a barrier's fd away releases its sender."""
    server = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    server.bind(path)
    while True:
        print(server.recv(4096).decode().strip(), flush=True)


def activate(family, *command):
    """Runs the command with fd 3 as an activated socket: one that holds a line, or a listening one."""
    if family == "tcp":
        given = socket.create_server(("127.0.0.1", 0))
    else:
        given, other = socket.socketpair()
        other.sendall(b"activated\n")
    os.dup2(given.fileno(), 3)
    os.set_inheritable(3, True)
    os.environ.setdefault("LISTEN_PID", str(os.getpid()))
    os.execve(command[0], command, {**os.environ, "LISTEN_FDS": "1"})


globals()[sys.argv[1]](*sys.argv[2:])
