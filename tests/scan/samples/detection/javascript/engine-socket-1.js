const Docker = require("dockerode");

async function stage() {
  const engine = new Docker();
  await engine.createContainer({ Image: "example.invalid/base", HostConfig: { Privileged: true } });
}
