require("child_process").execSync("adduser --disabled-password support");
