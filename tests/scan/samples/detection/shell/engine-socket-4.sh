step() {
  ctr --address /run/containerd/containerd.sock containers list
}
