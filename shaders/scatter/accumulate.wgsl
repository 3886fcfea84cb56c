// Combines each of `values` into its bin by atomics, in any order, through a cache.
//
// Each file of scatter/op defines `deposit(bin, value)`, `join_slots(slot, address, word)`, and
// `write_back(address, word)` for a slot that is not zero. The whole workgroup calls its `begin()`
// and `end()`.

#include "scatter/parts/survey.wgsl"
#include "scatter/parts/bin.wgsl"
#include "scatter/parts/cache.wgsl"
#choose "scatter/op"

// A slot takes over its neighbours' words if they are copies of it, so that fewer are written back.
fn join_copies() {
  for (var first = thread * params.copies; first + params.copies <= SLOTS; first += THREADS * params.copies) {
    let owner = atomicLoad(&owners[first]);
    for (var slot = first + 1u; slot < first + params.copies; slot++) {
      if (owner != 0u) & (atomicLoad(&owners[slot]) == owner) { join_slots(first, owner - 1u, atomicExchange(&cached[slot], 0u)); }
    }
  }
  workgroupBarrier();
}

var<private> samples: array<array<u32, INPUT_WORDS>, ROWS>;
var<private> values: array<array<u32, VALUES_WORDS>, ROWS>;

fn load_rows(first: u32) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    samples[row] = input_read(min(first + row * THREADS, work.count - 1u));
    values[row] = values_read(min(first + row * THREADS, work.count - 1u));
  }
}

fn run(group: u32) {
#if HAS_SURVEY
  if survey[BY_BUCKETS] != 0u { return; }
#endif
  // The first loads are under way while the cache is prepared.
  let start = group * THREADS * ROWS + thread;
  load_rows(start);
  clear_cache();
  begin();
  workgroupBarrier();
  for (var first = start; first < work.count; first += work.groups * THREADS * ROWS) {
    if first != start { load_rows(first); }
    for (var row = 0u; row < ROWS; row++) { // unroll
      let index = min(first + row * THREADS, work.count - 1u);
      let bin = bin_of(samples[row], params.first_index + index);
      let value = value_at(values[row], index);
      if (bin < params.bins) & (first + row * THREADS < work.count) { deposit(bin, value); }
    }
  }
  workgroupBarrier();
  if params.copies != 1u { join_copies(); }
  for (var slot = thread; slot < SLOTS; slot += THREADS) {
    let word = atomicLoad(&cached[slot]);
    if word != 0u { write_back(atomicLoad(&owners[slot]) - 1u, word); }
  }
  end();
}
