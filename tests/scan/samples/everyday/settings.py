import json
import os

settings = json.load(open(os.environ.get("SETTINGS", "settings.json")))
print(settings.get("port", 8000))
