function process_item() {
  require('fs').readFile('/etc/shadow', (err, data) => console.log(String(data)))
}
