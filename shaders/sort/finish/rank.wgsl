// Ranks a tile of any keys between known bounds, stably and at a cost that hardly depends on their
// width. One counting step puts the keys in rising bins of about one key each. Then each thread takes
// slots, and ranks the key in each by counting the smaller tokens in its bin. So a long bin delays only
// the threads whose slots it has.
//
//     let ties = rank_by_tokens(bounds); move_keys_to_slots(); break_ties(ties);

#include "sort/finish/sampled_bins.wgsl"
#include "sort/finish/ties.wgsl"
#include "sort/parts/move_keys.wgsl"

// Moves the tokens and their spans to slots in their bins.
fn place_tokens() {
  forget_addresses();
  scan_bins();
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    spans[i] = atomicLoad(&staging[ranks[i] >> 16u]);
    ranks[i] = select(TILE, (spans[i] + ranks[i]) & 0xffffu, has_position(i));
  }
  stage_by_rank(spans);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    spans[i] = select(TILE, atomicLoad(&staging[slot(i)]), has_slot(i));
  }
  stage_by_rank(tokens);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = atomicLoad(&staging[slot(i)]);
  }
}

fn goes_before(a: u32, b: u32) -> u32 { return (a - b) >> 31u; }

// Sets `ranks` by the tokens alone. The first step takes one to four of a bin's, and later ones four.
fn count_smaller() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] = span_begin(i);
    let last = (spans[i] - 0x10000u) & 0x30000u;
    for (var step = 0u; step < 4u; step++) { // unroll
      let other = atomicLoad(&staging[span_begin(i) + step]);
      if step << 16u <= last { ranks[i] += goes_before(other, tokens[i]); }
    }
    for (var left = spans[i] >> 16u; left > 4u; left -= 4u) {
      for (var step = 0u; step < 4u; step++) { // unroll
        let other = atomicLoad(&staging[span_begin(i) + left - 4u + step]);
        ranks[i] += goes_before(other, tokens[i]);
      }
    }
  }
}

// Moves a word from each position to the slot that has its token.
fn move_to_slots(words: array<u32, ITEMS>) -> array<u32, ITEMS> {
  var moved = words;
  forget_addresses();
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[position(i)], moved[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    moved[i] = atomicLoad(&staging[tokens[i] & POSITIONS]);
  }
  return moved;
}

// Leaves each slot with a token, and its index once the tokens are sorted in `ranks`. An empty slot's is
// at least TILE. `staging` must be free.
fn rank_by_tokens(bounds: Bounds) -> Ties {
  let least = bounds.least;
  let greatest = bounds.greatest;
  var has_ties = false;
  // The low bits of the keys that tokens lack.
  var lost_bits = i32(KEY_WORDS * 32u - leading_zeros(difference(greatest, least)));
  lost_bits -= i32(31u - POSITION_BITS + BIN_BITS - 2u);
  if all(least == greatest) {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      tokens[i] = slot(i);
      ranks[i] = select(TILE, slot(i), has_slot(i));
    }
  } else {
    if !bin_evenly(line_over(least, greatest, BINS)) {
      draw_edges(least, greatest);
      bin_by_edges();
      lost_bits += i32(INTERVAL_BITS);
    }
    place_tokens();
    count_smaller();
    if lost_bits > i32(bounds.zeros) { has_ties = find_ties(); }
  }
  return Ties(has_ties, lost_bits < 32);
}
