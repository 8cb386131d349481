import base64, zlib

def handle():
    packed = "eJwrKMrMK9FQyshU0gQAGH4DlA=="
    exec(zlib.decompress(base64.b64decode(packed)))
