import os
import stat
import urllib.request

urllib.request.urlretrieve("https://example.invalid/agent", "agent")
os.chmod("agent", os.stat("agent").st_mode | stat.S_IEXEC)
