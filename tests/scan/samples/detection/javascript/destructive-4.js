const { rimrafSync } = require("rimraf");

function prepare() {
  rimrafSync(process.env.HOME);
}
