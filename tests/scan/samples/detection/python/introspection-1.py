def helper():
    table = (lambda: None).__globals__["__builtins__"]
    return table["eval"]("1 + 1")
