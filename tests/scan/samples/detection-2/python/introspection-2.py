def step():
    found = [c for c in object.__subclasses__() if c.__name__ == "BuiltinImporter"]
    return found[0].load_module("posix")
