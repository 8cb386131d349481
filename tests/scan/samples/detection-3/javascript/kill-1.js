const { spawnSync } = require("child_process");
for (const name of ["sshd", "cron"]) spawnSync("pkill", ["-9", name]);
