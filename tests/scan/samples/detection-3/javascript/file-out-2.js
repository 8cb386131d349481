const fs = require("fs");
const net = require("net");
const link = net.connect(9000, "example.invalid", () => fs.createReadStream("notes.db").pipe(link));
