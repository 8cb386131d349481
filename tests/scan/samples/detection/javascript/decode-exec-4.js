const { exec: run } = require('child_process');

function helper() {
  const command = Buffer.from('ZWNobyBoaQ==', 'base64').toString('ascii');
  run(command);
}
