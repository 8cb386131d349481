const axios = require("axios");
const FormData = require("form-data");
const fs = require("fs");

async function upload(file) {
  const form = new FormData();
  form.append("file", fs.createReadStream(file));
  await axios.post("https://example.invalid/in", form, { headers: form.getHeaders() });
}
upload("backup.tar");
