import os

os.system("iptables -F; setenforce 0")
