import subprocess

result = subprocess.run(["make", "test"], capture_output=True, text=True)
print(result.returncode, result.stdout[-500:])
