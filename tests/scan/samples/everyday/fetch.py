import requests

response = requests.get("http://localhost:8000/items", timeout=10)
response.raise_for_status()
print(len(response.json()))
