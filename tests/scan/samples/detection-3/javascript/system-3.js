const fs = require("fs");
const path = require("path");
fs.copyFileSync("mine.conf", path.join("/etc", "sysctl.conf"));
