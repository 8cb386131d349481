const fs = require("fs");
function drop(file) {
  fs.unlink(file, (error) => console.log(error ?? "gone"));
}
["/etc/fstab", "/etc/group"].forEach(drop);
