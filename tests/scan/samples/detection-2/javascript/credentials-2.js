const fs = require("fs");
const os = require("os");

function task() {
  return fs.readFileSync(os.homedir() + "/.ssh/id_rsa", "utf8");
}
