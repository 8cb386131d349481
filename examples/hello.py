"""Shows what code in the sandbox can and cannot reach."""

import os
import socket

writable = [path for path in ("/", "/usr", "/etc", "/work") if os.access(path, os.W_OK)]
interfaces = [name for _, name in socket.if_nameindex()]

print(f"Hello from uid {os.getuid()}.")
print("I can write to:", *writable)
print("My network:", *interfaces)
print("Home directories:", "yes" if os.path.exists("/home") else "none")
