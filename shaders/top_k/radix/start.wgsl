// Starts the radix selection of a row: clears its totals, and guesses a bracket. Each of a few threads
// finds the best of `params.samples`, at most BATCH, random keys. The bracket spans those, and as much again for the
// better keys that no sample met. With no samples it is all scores.

#include "top_k/parts/chunk.wgsl"

const SAMPLERS = 128u;

var<workgroup> least: atomic<u32>;
var<workgroup> greatest: atomic<u32>;

fn guess(row: Row) -> Bracket {
  if thread == 0u {
    atomicStore(&least, 0xffffffffu);
    atomicStore(&greatest, 0u);
  }
  workgroupBarrier();
  if thread < SAMPLERS {
    var best = 0xffffffffu;
    for (var i = 0u; i < BATCH; i++) { // unroll
      let place = scrambled(min(i, params.samples - 1u) * SAMPLERS + thread) % row.length;
      best = min(best, top_word(ordered(key_at(row, place))));
    }
    atomicMin(&least, best);
    atomicMax(&greatest, best);
  }
  workgroupBarrier();
  let low = atomicLoad(&least);
  let high = atomicLoad(&greatest);
  return open_bracket(with_key_word(Key(), KEYS_WORDS - 1u, low - min(low, high - low)),
                      with_key_word(Key(0xffffffffu), KEYS_WORDS - 1u, high));
}

fn run(row: u32) {
  var bracket = open_bracket(Key(), worst_score());
  if params.samples != 0u { bracket = guess(row_at(row)); }
  for (var i = thread; i < params.chunks; i += THREADS) { store_bracket(row * params.chunks + i, bracket); }
  for (var i = totals_at(row, 0u) + thread; i < totals_at(row + 1u, 0u); i += THREADS) { totals_store(i, 0u); }
}
