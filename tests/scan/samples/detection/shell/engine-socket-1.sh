process_item() {
  printf 'GET /info HTTP/1.0\r\n\r\n' | nc -U /run/podman/podman.sock
}
