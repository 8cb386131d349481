function prepare() {
  const text = atob('Y29uc29sZS5sb2coImhpIik=');
  return new Function(text)();
}
