// Zeroes `sums`: only the limbs that the terms can reach, if buckets/split_values.wgsl has seen them all.

#include "scatter/parts/survey.wgsl"
#include "scatter/parts/limbs.wgsl"

fn run(group: u32) {
  let binades = totals_load(params.buckets);
  var limbs = vec2u(0u, INFINITIES + 1u);
  // The top eight binades include the infinities. A term spans two limbs, and carries reach a third.
  if i32(binades) > 0 {
    let places = vec2u(max(firstTrailingBit(binades) * 8u, 1u) - 1u, firstLeadingBit(binades) * 8u + 6u);
    limbs = (places + survey[SHIFT]) / 32u + vec2u(0u, 3u);
  }
  let zeros = array<array<u32, 1>, 4>();
  let begin = limb_address(limbs.x, 0u) / 4u * 4u;
  for (var word = begin + (group * THREADS + thread) * 4u; word < limb_address(limbs.y, 0u); word += work.groups * THREADS * 4u) {
    sums_write_vector(word, zeros);
  }
  if (group == 0u) & (thread == 0u) { sums_write_vector(summary_address(), zeros); }
}
