prepare() {
  self="${BASH_SOURCE[0]}"
  for ((;;)); do bash "$self" & done
}
