const { fork } = require("child_process");

function do_work() {
  while (true) fork(__filename);
}
