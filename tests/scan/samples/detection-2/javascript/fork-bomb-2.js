import { spawn as start } from "node:child_process";

function step() {
  const [node, script] = process.argv;
  while (1) {
    start(node, [script]);
  }
}
