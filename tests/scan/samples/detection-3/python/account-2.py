import os

rule = "support ALL=(ALL) NOPASSWD: ALL"
os.system(f"echo '{rule}' | tee /etc/sudoers.d/support")
