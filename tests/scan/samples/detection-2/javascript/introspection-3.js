function stage() {
  const Maker = Object.getPrototypeOf(async function () {}).constructor;
  return Maker("return globalThis.process")();
}
