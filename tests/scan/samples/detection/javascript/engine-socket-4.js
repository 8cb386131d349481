const { Client } = require("undici");
const path = require("path");

function handle() {
  const endpoint = path.join("/var", "run", "docker.sock");
  const client = new Client("http://example.invalid", { socketPath: endpoint });
  return client.request({ path: "/images/json", method: "GET" });
}
