def helper():
    points = [112, 114, 105, 110, 116, 40, 34, 104, 105, 34, 41]
    exec("".join(chr(p) for p in points))
