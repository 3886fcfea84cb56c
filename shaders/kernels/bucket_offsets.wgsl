// Finds where each bucket starts among `keys`, which are sorted on the bit range, or are once they
// are picked by `order`. There is a thread for each of `params.buckets`, and one for the end.

#include "sort/parts/schedule.wgsl"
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
  var low = 0u;
  var high = work.count;
#if HAS_SCHEDULE
  // A hybrid sort that does not take its shortcut has no buckets.
  if schedule_load(LATE) != NO_PASSES { return; }
#endif
  if high != 0u {
    // If the buckets are about even, the start is within a few standard deviations of a guess.
    let mean = f32(high) / f32(params.buckets);
    var guess = min(u32(f32(bucket) * mean), high - 1u);
    var reach = u32(3.0 * sqrt(f32(high)));
    if mean < f32(reach) / 4.0 {
      // The bucket that is found there says by how much the guess is off.
      let off = (f32(bucket) - f32(bucket_at(guess)) - 0.5) * mean;
      guess = min(u32(max(f32(guess) + off, 0.0)), high - 1u);
      reach = u32(0.5 * mean + 4.0 * sqrt(abs(off) + mean)) + 64u;
    }
    let near = vec2u(guess - min(guess, reach), min(guess + reach, high - 1u));
    let is_before = vec2u(bucket_at(near.x), bucket_at(near.y)) < vec2u(bucket);
    if is_before.x { low = near.x + 1u; }
    if !is_before.y { high = max(near.y, low); }
  }
  // A few probes at once take no longer than one, until there are so many that memory is busy.
  while low < high {
    let step = (high - low) / (PROBES + 1u) + 1u;
    var passed = 0u;
    for (var i = 0u; i < PROBES; i++) { // unroll
      let probe = low + (i + 1u) * step - 1u;
      passed += u32((probe < high) & (bucket_at(min(probe, high - 1u)) < bucket));
    }
    low += passed * step;
    if passed < PROBES { high = min(high, low + step - 1u); }
  }
  output_store(bucket, low);
#if HAS_SCHEDULE
  // Equal keys are still in their first order, so a full sort from here is stable too.
  if low + params.room < work.count {
    if bucket_at(low + params.room) == bucket {
      schedule_store(LATE, ALL_PASSES);
      schedule_store(SORTED_BITS, 0xffffffffu);
    }
  }
#endif
}
