import binascii

def handle():
    raw = binascii.unhexlify("7072696e74282268692229")
    code = compile(raw, "<string>", "exec")
    exec(code)
