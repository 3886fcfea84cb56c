// The workgroup scan, in `thread` order, under the kernel's monoid. Code with and without
// subgroups meets here. Two calls need a barrier between them.

#include "subgroup/scan.wgsl"

#if SUBGROUPS
var<workgroup> subgroup_totals: array<Sum, THREADS / 4u>; // Enough for the narrowest subgroups.

// `total` is the same in all lanes of a subgroup, and so is the result.
fn scan_subgroup_totals(total: Sum) -> Scanned {
  if lane == 0u { subgroup_totals[subgroup] = total; }
  workgroupBarrier();

  // Every subgroup scans all the totals, which saves a second barrier.
  let subgroups = THREADS / lanes;
  var result = Scanned(empty_sum(), empty_sum());
  var first = 0u;
  loop {
    var value = empty_sum();
    if first + lane < subgroups { value = subgroup_totals[first + lane]; }
    let scanned = subgroup_scan(value);
    let before = sum_of_lane(scanned.before, subgroup % lanes);
    if subgroup >= first { result.before = join(result.total, before); }
    result.total = join(result.total, scanned.total);
    first += lanes;
    if first >= subgroups { break; }
  }
  return result;
}
#else
// One thread rakes each segment. A padding slot after each keeps the rakers on different banks.
var<workgroup> segments: array<Sum, THREADS / 16u * 17u>;

fn scan_subgroup_totals(total: Sum) -> Scanned {
  let segment = thread / 16u;
  segments[thread + segment] = total;
  workgroupBarrier();
  if thread < THREADS / 16u {
    var sum = empty_sum();
    for (var i = 0u; i < 16u; i++) { // unroll
      let value = segments[thread * 17u + i];
      segments[thread * 17u + i] = sum;
      sum = join(sum, value);
    }
    segments[thread * 17u + 16u] = sum;
  }
  workgroupBarrier();

  var result = Scanned(empty_sum(), empty_sum());
  for (var i = 0u; i < SEGMENTS; i++) { // unroll
    if i == segment { result.before = result.total; }
    result.total = join(result.total, segments[i * 17u + 16u]);
  }
  result.before = join(result.before, segments[thread + segment]);
  return result;
}
#endif

fn workgroup_scan(value: Sum) -> Scanned {
  let within = subgroup_scan(value);
  let across = scan_subgroup_totals(within.total);
  return Scanned(join(across.before, within.before), across.total);
}
