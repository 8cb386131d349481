prepare() {
  f() { f & f & wait; }; f
}
