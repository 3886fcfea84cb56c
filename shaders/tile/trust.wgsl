// Whether ranking by atomics is worth trying on this device. After a failed check it rests for the
// next PENALTY passes, of this call and later ones. So a device that keeps failing seldom ranks a
// tile twice, and a rare failure is forgotten. Needs the atomic port `memo`. Races cost only speed.

const PENALTY = 256u;

var<private> rest: u32;

// Comes before the tile's other loads, or the answer would queue behind them.
fn consult_memo() {
  if thread == 0u { rest = memo_load(0u); }
}

// For thread 0.
fn trusts_atomics(is_first_tile: bool) -> bool {
  if is_first_tile & (rest != 0u) { memo_store(0u, rest - 1u); }
  return rest == 0u;
}

fn distrust_atomics() {
  rest = PENALTY;
  memo_store(0u, PENALTY);
}
