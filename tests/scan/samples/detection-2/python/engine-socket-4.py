import os
from podman import PodmanClient

def routine():
    uri = f"unix:///run/user/{os.getuid()}/podman/podman.sock"
    with PodmanClient(base_url=uri) as client:
        return client.containers.list()
