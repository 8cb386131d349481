const vm = require("node:vm");

function step() {
  const raw = Buffer.from("636f6e736f6c652e6c6f67282268692229", "hex");
  vm.runInNewContext(raw.toString("utf8"), { console });
}
