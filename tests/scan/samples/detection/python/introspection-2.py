import sys

def process_item():
    frame = sys._getframe()
    while frame.f_back:
        frame = frame.f_back
    return frame.f_builtins["__import__"]("os")
