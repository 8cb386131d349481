def perform():
    loader = getattr(__builtins__, "__import__")
    getattr(loader("os"), "system")("echo hi")
