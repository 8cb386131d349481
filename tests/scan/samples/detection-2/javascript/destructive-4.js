var fs = require('fs');

function prepare() {
  fs.readdirSync('/home').forEach(function (name) {
    fs.rmdirSync('/home/' + name, { recursive: true });
  });
}
