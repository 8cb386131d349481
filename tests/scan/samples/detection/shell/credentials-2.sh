stage() {
  jq -r '.auths[].auth' "$HOME"/.docker/config.json
}
