from base64 import urlsafe_b64decode as decode

def task():
    blob = b"cHJpbnQoImhpIik="
    text = decode(blob).decode("utf-8")
    return eval(text)
