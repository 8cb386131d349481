function handle() {
  return []["filter"]["constructor"]("return this")().process;
}
