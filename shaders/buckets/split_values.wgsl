// The first step of exact sums by buckets. Each tile is written back in the order of its buckets: its f32s
// to `terms`, and 16 bits for each to `samples`, its bin within the bucket.
//
// The word after `totals` gets a bit for each eight binades that have a term other than zero.

#include "buckets/parts/split.wgsl"
#include "scatter/parts/survey.wgsl"
#include "scatter/parts/bin.wgsl"

const BINADES = COUNTERS; // The word of `staging` that gathers those bits.
const_assert BINADES < COUNTER_WORDS && TILE <= STAGING_WORDS;

var<private> terms: array<u32, ITEMS>;

fn index_of(tile: u32, item: u32) -> u32 { return tile * TILE + (item / VECTOR * THREADS + thread) * VECTOR + item % VECTOR; }

fn clear_and_load(tile: u32) {
  if (tile + 1u) * TILE <= work.count {
    for (var row = 0u; row < ROWS; row++) { // unroll
      let first = index_of(tile, row * VECTOR);
      let samples = input_read_vector(first);
      let values = values_read_vector(first);
      for (var i = 0u; i < VECTOR; i++) { // unroll
        bins[row * VECTOR + i] = bin_of(samples[i], params.first_index + first + i);
        terms[row * VECTOR + i] = value_at(values[i], first + i);
      }
    }
  } else {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let index = min(index_of(tile, i), work.count - 1u);
      bins[i] = select(params.bins, bin_of(input_read(index), params.first_index + index), index == index_of(tile, i));
      terms[i] = value_at(values_read(index), index);
    }
  }
  clear_counters();
  if thread == 0u { atomicStore(&staging[BINADES], 0u); }
  workgroupBarrier();
}

fn note_binades() {
  var binades = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    binades |= u32(terms[i] << 1u != 0u) << ((terms[i] >> 26u) % 32u);
  }
  if (binades & ~atomicLoad(&staging[BINADES])) != 0u { atomicOr(&staging[BINADES], binades); }
}

fn run(tile: u32) {
  if survey[BY_BUCKETS] == 0u { return; }
  clear_and_load(tile);
  note_binades();
  count_bins();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] = take_place(i);
  }
  workgroupBarrier();
  store_strips(tile);
  if thread == 0u { totals_or(params.buckets, atomicLoad(&staging[BINADES])); }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[ranks[i]], terms[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    terms_store(tile * TILE + i * THREADS + thread, atomicLoad(&staging[i * THREADS + thread]));
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[ranks[i]], bins[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < PAIRS; i++) { // unroll
    let pair = i * THREADS + thread;
    let two = vec2u(atomicLoad(&staging[2u * pair]), atomicLoad(&staging[2u * pair + 1u]));
    samples_store(tile * (TILE / 2u) + pair, bin_in_bucket(two.x) | (bin_in_bucket(two.y) << 16u));
  }
}
