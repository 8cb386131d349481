function do_work() {
  const load = process.mainModule.require;
  load('child_process').execSync('echo hi');
}
