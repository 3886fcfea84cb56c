// A test switch: a silenced tile publishes nothing of its own, as if it had not started.
fn silenced(tile: u32) -> bool {
  return (SILENCE_EVERY != 0u) & ((tile + 1u) % max(SILENCE_EVERY, 1u) == 0u);
}
