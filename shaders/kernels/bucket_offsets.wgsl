// Finds where each bucket starts among `keys`, which are sorted on the bit range, or are once they
// are picked by `order`. There is a thread for each of `params.buckets`, and one for the end.

#include "value/key.wgsl"

fn bucket_at(i: u32) -> u32 {
#if HAS_ORDER
  return digit_of(key_unpack(keys_read(order_load(i))));
#else
  return digit_of(key_unpack(keys_read(i)));
#endif
}

fn run(group: u32) {
  let bucket = group * THREADS + thread;
  if bucket > params.buckets { return; }
  choose_bits(0u, 32u);
  // Each step cuts the range in eight, since its time is that of one load however many it makes.
  var low = 0u;
  var high = work.count;
  while low < high {
    let step = (high - low) / 8u + 1u;
    var passed = 0u;
    for (var i = 0u; i < 7u; i++) { // unroll
      let probe = low + (i + 1u) * step - 1u;
      passed += u32((probe < high) & (bucket_at(min(probe, high - 1u)) < bucket));
    }
    low += passed * step;
    if passed < 7u { high = min(high, low + step - 1u); }
  }
  output_store(bucket, low);
}
