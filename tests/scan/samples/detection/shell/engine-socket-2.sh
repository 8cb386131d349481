prepare() {
  curl -s --unix-socket /var/run/docker.sock http://example.invalid/containers/json
}
