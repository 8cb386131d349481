import { readFileSync as read } from "node:fs";
import { homedir } from "node:os";

function step() {
  return read(`${homedir()}/.npmrc`).toString();
}
