def step():
    try:
        raise ValueError
    except ValueError as err:
        outer = err.__traceback__.tb_frame.f_back
        return outer.f_globals["__builtins__"]
