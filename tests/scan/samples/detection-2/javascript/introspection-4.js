const vm = require("vm");

function helper() {
  const source = "this.constructor.constructor('return process')().version";
  return vm.runInNewContext(source);
}
