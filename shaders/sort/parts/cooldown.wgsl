// After ranking by atomics has failed its check, it is not tried for the next COOLDOWN_PASSES passes,
// of this call and later ones. So a device that keeps failing seldom ranks a tile twice, and a rare
// failure is forgotten. The atomic port `cooldown` holds the passes left. Races cost only speed.

const COOLDOWN_PASSES = 256u;

var<private> passes_left: u32;

// Comes before the tile's other loads, or the answer would queue behind them.
fn read_cooldown() {
  if thread == 0u { passes_left = cooldown_load(0u); }
}

// For thread 0. A pass's first tile counts the pass.
fn cooldown_is_over(is_first_tile: bool) -> bool {
  if is_first_tile & (passes_left != 0u) { cooldown_store(0u, passes_left - 1u); }
  return passes_left == 0u;
}

fn start_cooldown() {
  passes_left = COOLDOWN_PASSES;
  cooldown_store(0u, COOLDOWN_PASSES);
}
