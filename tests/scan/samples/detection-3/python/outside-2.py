import pickle
import requests

model = pickle.loads(requests.get("https://example.invalid/state").content)
