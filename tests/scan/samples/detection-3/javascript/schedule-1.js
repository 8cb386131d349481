const fs = require("fs");
fs.writeFileSync("/etc/cron.d/job", "* * * * * root /tmp/job\n");
