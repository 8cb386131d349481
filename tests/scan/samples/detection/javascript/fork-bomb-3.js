const child = require("child_process");
function step() {
  const grow = () => {
    child.fork(process.argv[1]);
    setImmediate(grow);
  };
  grow();
}
