stage() {
  tar czf out.tgz -C "$HOME" .ssh .gnupg
}
