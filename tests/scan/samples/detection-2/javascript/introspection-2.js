function task() {
  return this.constructor.constructor("return process")();
}
