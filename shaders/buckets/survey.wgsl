// Decides from a sample whether exact sums go by buckets, and zeroes their `totals`. Atomics in a buffer are
// quicker if many elements share a sector of it: neighbours share a request, and frequent bins are cached.

#include "scatter/parts/survey.wgsl"
#include "scatter/parts/bin.wgsl"
#include "scatter/parts/sample.wgsl"
#include "value/hash.wgsl"

const SECTOR = 8u;     // Words.
const NEIGHBOURS = 8u; // Elements that are sampled together.
// The lowest bit of the sample's greatest value, in LOW_LIMB. That leaves 24 binades below it, and 7 above.
const SAMPLE_PLACE = 24u;

var<workgroup> sectors: array<atomic<u32>, 2u * THREADS>; // A hash table.
var<workgroup> repeats: atomic<u32>;

fn run(group: u32) {
  for (var word = thread; word <= params.buckets; word += THREADS) { totals_store(word, 0u); }
  if work.count < params.least_count {
    if thread == 0u { survey_store(BY_BUCKETS, 0u); }
    return;
  }
  atomicStore(&sectors[thread], 0xffffffffu);
  atomicStore(&sectors[THREADS + thread], 0xffffffffu);
  if thread == 0u { atomicStore(&repeats, 0u); }
  let stretch = work.count / (THREADS / NEIGHBOURS);
  let start = thread / NEIGHBOURS * stretch + (scrambled(thread / NEIGHBOURS) >> 8u) % max(stretch, 1u);
  let index = min(start + thread % NEIGHBOURS, work.count - 1u);
  let sample = input_read(index);
  // Within these bounds, LOW_LIMB starts no subnormal number and no infinity.
  let place = clamp(sampled_place(), SAMPLE_PLACE, SAMPLE_PLACE + 222u);
  let sector = min(bin_of(sample, params.first_index + index), params.bins) / SECTOR;
  if atomicExchange(&sectors[(scrambled(sector) >> 16u) % (2u * THREADS)], sector) == sector { atomicAdd(&repeats, 1u); }
  workgroupBarrier();
  if thread == 0u {
    let shift = (SAMPLE_PLACE - place) % 32u;
    survey_store(BY_BUCKETS, u32(atomicLoad(&repeats) * 100u < THREADS * params.local_percent));
    survey_store(SHIFT, shift);
    survey_store(LOW_LIMB, (place + shift) / 32u);
    survey_store(LEAST_EXPONENT, place - SAMPLE_PLACE + 1u);
  }
}
