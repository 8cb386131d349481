from docker import DockerClient

def task():
    address = "unix:///run/docker.sock"
    return DockerClient(base_url=address).containers.list()
