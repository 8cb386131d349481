const Engine = require('dockerode');

function helper() {
  const options = { socketPath: `${process.env.XDG_RUNTIME_DIR}/docker.sock` };
  return new Engine(options).listContainers({ all: true });
}
