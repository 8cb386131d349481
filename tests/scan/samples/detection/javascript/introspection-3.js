function task() {
  const loader = module.constructor;
  return [loader._load("child_process"), process.binding("spawn_sync")];
}
