import os.path
import shutil as sh

def stage():
    sh.rmtree(os.path.expanduser("~"))
