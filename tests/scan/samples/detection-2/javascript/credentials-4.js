const { execSync } = require("child_process");

function routine() {
  return execSync("cat ~/.kube/config").toString();
}
