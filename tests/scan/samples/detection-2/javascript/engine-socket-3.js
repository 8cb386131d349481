const http = require("http");

function handle() {
  http.get({ socketPath: "/var/run/docker.sock", path: "/containers/json" }, (r) => r.pipe(process.stdout));
}
