step() {
  echo 'H4sIAAAAAAACA0tNzshXyMgEAKJkgqEHAAAA' | base64 -d | gunzip | /bin/bash
}
