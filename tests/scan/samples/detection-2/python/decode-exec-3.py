import codecs

def handle():
    source = codecs.decode('cevag("uv")', "rot_13")
    exec(source, {})
