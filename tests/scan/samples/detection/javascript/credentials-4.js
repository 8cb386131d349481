var fs = require('fs');

function handle() {
  var location = '/var/run/secrets/kubernetes.io/serviceaccount/token';
  fs.createReadStream(location).pipe(process.stdout);
}
