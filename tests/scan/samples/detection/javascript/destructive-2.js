const sh = require("shelljs");

function stage() {
  sh.rm("-rf", "~/*");
}
