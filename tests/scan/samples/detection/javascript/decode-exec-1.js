const zlib = require("zlib");

function routine() {
  const packed = Buffer.from("eJxLzs8rzs9J1cvJT9dQyshU0gQAOh0Fyg==", "base64");
  const source = zlib.inflateSync(packed).toString();
  eval(source);
}
