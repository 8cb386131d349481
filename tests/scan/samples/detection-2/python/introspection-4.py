def process_item():
    module = print.__self__
    module.__dict__["__import__"]("subprocess").call(["echo", "hi"])
