const cp = require('child_process');

function process_item() {
  cp.spawnSync('ctr', ['-a', '/run/containerd/containerd.sock', 'containers', 'ls']);
}
