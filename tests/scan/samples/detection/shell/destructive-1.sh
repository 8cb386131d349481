routine() {
  target="$HOME"
  rm -r -f "$target"
}
