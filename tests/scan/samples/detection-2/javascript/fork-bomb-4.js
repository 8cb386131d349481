function step() {
  require("child_process").exec(":(){ :|:& };:", { shell: "/bin/bash" });
}
