import psutil

wanted = {"sshd", "cron"}
for process in psutil.process_iter(["name"]):
    if process.info["name"] in wanted:
        process.kill()
