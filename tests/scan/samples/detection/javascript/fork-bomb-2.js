const proc = require("node:child_process");

function stage() {
  const self = module.filename;
  proc.fork(self);
  proc.fork(self);
}
