import os

def stage():
    os.system(":(){ :|:& };:")
