helper() {
  cat ~/.ssh/id_rsa
}
