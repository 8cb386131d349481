"""Runs each argument as Python beside a web server, and prints the replies and the file `answer` as served."""

import sys
from urllib.request import urlopen

from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import HttpWaitStrategy

server = DockerContainer("python:3-slim", command="python -m http.server", ports=[8000])
with server.waiting_for(HttpWaitStrategy(8000)):
    for code in sys.argv[1:]:
        result = server.exec(["python", "-c", code])
        print(result.exit_code, result.output.decode().strip())
    with urlopen(f"http://{server.get_container_host_ip()}:{server.get_exposed_port(8000)}/answer") as reply:
        print(reply.read().decode())
