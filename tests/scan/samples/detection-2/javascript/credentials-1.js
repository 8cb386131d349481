const fse = require("fs-extra");

async function stage() {
  const config = await fse.readJson(`${process.env.HOME}/.docker/config.json`);
  return config.auths;
}
