import got from "got";

function helper() {
  return got("unix:/var/run/docker.sock:/containers/json", { enableUnixSockets: true }).json();
}
