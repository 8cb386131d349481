const fs = require("fs");
const https = require("https");
const target = "/usr/bin/updater";
https.get("https://example.invalid/updater", (reply) => reply.pipe(fs.createWriteStream(target)));
