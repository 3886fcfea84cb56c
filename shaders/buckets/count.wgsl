// Counts the buckets of buckets/split_samples.wgsl in workgroup memory, and adds them to `output`.

#include "buckets/parts/walk.wgsl"

var<workgroup> counters: array<atomic<u32>, SLOTS>;

alias Vector = array<array<u32, 1>, VECTOR / 2u>;

fn load_vector(first: u32) -> Vector { return samples_read_vector(first / 2u); }

// Equal neighbours make one addition, since those to one counter take turns.
fn visit_vector(vector: Vector, own: u32) {
  var bin = 0u;
  var count = 0u;
  for (var i = 0u; i < VECTOR; i++) { // unroll
    let next = (vector[i / 2u][0] >> (i % 2u * 16u)) & 0xffffu;
    if (next != bin) & (count != 0u) { atomicAdd(&counters[bin], count); }
    count = select(0u, count, next == bin) + ((own >> i) & 1u);
    bin = next;
  }
  if count != 0u { atomicAdd(&counters[bin], count); }
}

fn run(group: u32) {
  let share = find_share(group);
  if share.groups == 0u { return; }
  let bins = 1u << params.bucket_bits;
  for (var i = thread; i < bins; i += THREADS) { atomicStore(&counters[i], 0u); }
  walk_bucket(share);
  for (var i = thread; i < bins; i += THREADS) {
    let count = atomicLoad(&counters[i]);
    if count != 0u { output_add(share.bucket * bins + i, count); }
  }
}
