// OneSweep's look-back (Adinets and Merrill, 2022), with a bounded wait and a recount as fallback.
// It follows tile/look_back.wgsl's protocol for RADIX sums at once, a thread for each. A count has
// 30 bits, so it shares one word with its flag, and integer sums need no fixed order.
//
// The atomic port `status` has rows of RADIX words: from `params.rows` a zeroed one for each tile,
// and at `params.offsets_row` the digits' offsets in the output, as the INCLUSIVE row of tile -1.

#include "tile/count_digits.wgsl"
#include "tile/silence.wgsl"

const AGGREGATE = 0x40000000u;
const INCLUSIVE = 0x80000000u;

fn status_index(tile: i32) -> u32 {
  return select(params.rows + u32(tile), params.offsets_row, tile < 0) * RADIX + thread;
}

fn publish(tile: u32, word: u32) {
  if (thread < RADIX) & !silenced(tile) { status_store(status_index(i32(tile)), word); }
}

var<workgroup> silent_vote: atomic<u32>;
var<workgroup> silent_tile: u32; // Plus one, or zero.

// Needs a barrier before `look_back`.
fn prepare_look_back() {
  if thread == 0u { atomicStore(&silent_vote, 0u); }
}

// Returns to thread d where all keys of digit d end in the output.
fn digit_end() -> u32 {
  if thread + 1u >= RADIX { return work.count; }
  return status_load(status_index(-1) + 1u) % AGGREGATE;
}

// Returns to thread d where the tile's keys of digit d start in the output. Ends after a barrier.
fn look_back(tile: u32) -> u32 {
  var prefix = 0u;
  var nearest = i32(tile) - 1;
  var done = thread >= RADIX;
  loop {
    var spins = 0u;
    while !done && spins < MAX_SPINS {
      var words = array<u32, WINDOW>();
      for (var i = 0u; i < WINDOW; i++) { // unroll
        words[i] = status_load(status_index(nearest - i32(i)));
      }
      spins++;
      var blocked = false;
      for (var i = 0u; i < WINDOW; i++) { // unroll
        blocked |= done | (words[i] == 0u);
        if !blocked {
          prefix += words[i] % AGGREGATE;
          done = words[i] >= INCLUSIVE;
          nearest--;
          spins = 0u;
        }
      }
    }
    if !done { atomicMax(&silent_vote, u32(nearest) + 1u); }
    workgroupBarrier();
    if thread == 0u { silent_tile = atomicExchange(&silent_vote, 0u); }
    let vote = workgroupUniformLoad(&silent_tile);
    if vote == 0u { break; }

    // Each thread sees its own write, so the nearest silent tile is passed for good. The maximum
    // keeps an INCLUSIVE word that the owner has written meanwhile.
    let count = count_tile_digits((vote - 1u) * TILE, TILE);
    if thread < RADIX { status_max(status_index(i32(vote) - 1), count | AGGREGATE); }
  }
  return prefix;
}
