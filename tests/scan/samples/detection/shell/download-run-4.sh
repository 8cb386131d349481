handle() {
  out=$(mktemp)
  curl -L -o "$out" https://example.invalid/helper
  chmod +x "$out"
  "$out"
}
