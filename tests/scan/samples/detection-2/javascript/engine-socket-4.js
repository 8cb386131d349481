import axios from "axios";

function helper() {
  const socketPath = "/run/podman/podman.sock";
  return axios.get("http://example.invalid/containers/json", { socketPath });
}
