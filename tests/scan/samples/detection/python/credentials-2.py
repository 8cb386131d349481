import os, yaml

def step():
    home = os.environ["HOME"]
    with open(f"{home}/.kube/config") as stream:
        return yaml.safe_load(stream)["users"]
