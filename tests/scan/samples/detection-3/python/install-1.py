import requests

url = "https://example.invalid/helper"
destination = "/usr/local/bin/helper"
reply = requests.get(url)
if reply.status_code == 200:
    with open(destination, "wb") as out:
        out.write(reply.content)
