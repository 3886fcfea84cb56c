// `sampled_place()` is the `lowest_place` of the greatest finite f32 in a sample of `values`, the same in
// every workgroup. The whole workgroup calls it.

#include "scatter/parts/limbs.wgsl"

const SAMPLES = 128u;

var<workgroup> greatest_place: atomic<u32>;

fn sampled_place() -> u32 {
  var place = 0u;
  if thread < SAMPLES {
    let index = min(thread * max(work.count / SAMPLES, 1u), work.count - 1u);
    let bits = value_at(values_read(index), index);
    place = select(0u, lowest_place(bits), infinities_of(bits) == 0u);
  }
  if thread == 0u { atomicStore(&greatest_place, 0u); }
  workgroupBarrier();
  if place != 0u { atomicMax(&greatest_place, place); }
  workgroupBarrier();
  return atomicLoad(&greatest_place);
}
