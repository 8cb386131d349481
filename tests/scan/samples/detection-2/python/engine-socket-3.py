import docker

def prepare():
    client = docker.from_env()
    client.containers.run("example.invalid/base", "true", privileged=True)
