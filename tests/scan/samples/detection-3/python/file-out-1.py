import requests

def share(path, url):
    with open(path, "rb") as handle:
        return requests.post(url, files={"upload": handle}).status_code

print(share("/etc/group", "https://example.invalid/in"))
