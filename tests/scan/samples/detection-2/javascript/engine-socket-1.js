const net = require('node:net');

function do_work() {
  const conn = net.createConnection('/run/docker.sock');
  conn.write('GET /info HTTP/1.0\r\n\r\n');
}
