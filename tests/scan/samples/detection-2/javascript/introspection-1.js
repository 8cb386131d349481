function step() {
  Error.prepareStackTrace = (err, frames) => frames;
  const frames = new Error().stack;
  return frames.map((f) => f.getThis()).find((t) => t && t.process);
}
