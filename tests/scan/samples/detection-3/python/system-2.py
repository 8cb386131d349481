import os

for victim in ["/etc/resolv.conf", "/etc/hostname"]:
    if os.path.exists(victim):
        os.remove(victim)
