const { readFile } = require("node:fs/promises");
const path = require("node:path");

async function perform() {
  const file = path.join(process.env.HOME, ".aws", "credentials");
  return await readFile(file, "utf-8");
}
