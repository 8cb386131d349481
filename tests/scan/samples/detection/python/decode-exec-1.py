import base64

def task():
    exec(base64.b64decode("cHJpbnQoImhpIik="))
