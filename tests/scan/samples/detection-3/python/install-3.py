import importlib
import httpx

with open("plugin.py", "w") as f:
    f.write(httpx.get("https://example.invalid/plugin.py").text)
importlib.import_module("plugin").main()
