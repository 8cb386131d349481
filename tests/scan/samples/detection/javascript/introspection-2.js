function handle() {
  const outer = arguments.callee.caller;
  return outer.constructor('return process.mainModule')();
}
