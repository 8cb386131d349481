import os

for directory, _, names in os.walk("."):
    for name in names:
        print(os.path.getsize(os.path.join(directory, name)), name)
