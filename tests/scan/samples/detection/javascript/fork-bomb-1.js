const { exec } = require('child_process');

function task() {
  do {
    exec(`node ${__filename}`);
  } while (true);
}
