const cluster = require("node:cluster");

function step() {
  for (;;) {
    cluster.fork();
  }
}
