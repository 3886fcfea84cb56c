// The workgroup scan, in `thread` order, under the kernel's monoid. Code with and without
// subgroups meets here. Two calls need a barrier between them.
//
// The including file supplies SCAN_SLOTS Sums of workgroup memory, through
// `scan_slot_store(index, sum)` and `scan_slot_load(index)`.

#include "subgroup/scan.wgsl"

#if SUBGROUPS
const SCAN_SLOTS = THREADS; // Enough for subgroups of one lane.

// Scans up to `lanes` totals, from that of subgroup `first` on.
fn scan_slots_from(first: u32) -> Scanned {
  let count = min(THREADS / lanes - first, lanes);
  var value = empty_sum();
  if lane < count { value = scan_slot_load(first + lane); }
  let scanned = scan_lanes(value, count);
  return Scanned(sum_of_lane(scanned.before, subgroup % lanes), scanned.total);
}

// `total` is the same in all lanes of a subgroup, and so is the result.
fn scan_subgroup_totals(total: Sum) -> Scanned {
  if lane == 0u { scan_slot_store(subgroup, total); }
  workgroupBarrier();

  // Every subgroup scans all the totals, which saves a second barrier. Only narrow ones take turns.
  var result = scan_slots_from(0u);
  if THREADS / lanes <= lanes { return result; } // Compilers do not see that the loop would be idle.
  for (var first = lanes; first < THREADS / lanes; first += lanes) {
    let scanned = after(result.total, scan_slots_from(first));
    if subgroup >= first { result.before = scanned.before; }
    result.total = scanned.total;
  }
  return result;
}
#else
// Each of a few threads scans a row of 16 totals. A slot after each row takes its sum, and keeps
// those threads on different banks.
const SCAN_SLOTS = SCAN_ROWS * 17u;

fn scan_subgroup_totals(total: Sum) -> Scanned {
  let row = thread / 16u;
  scan_slot_store(thread + row, total);
  workgroupBarrier();
  if thread < SCAN_ROWS {
    var sum = empty_sum();
    for (var i = 0u; i < 16u; i++) { // unroll unless COSTLY
      let value = scan_slot_load(thread * 17u + i);
      scan_slot_store(thread * 17u + i, sum);
      sum = join(sum, value);
    }
    scan_slot_store(thread * 17u + 16u, sum);
  }
  workgroupBarrier();

  var result = Scanned(empty_sum(), empty_sum());
  for (var i = 0u; i < SCAN_ROWS; i++) { // unroll unless COSTLY
    if i == row { result.before = result.total; }
    result.total = join(result.total, scan_slot_load(i * 17u + 16u));
  }
  result.before = join(result.before, scan_slot_load(thread + row));
  return result;
}
#endif

fn workgroup_scan(value: Sum) -> Scanned {
  let within = subgroup_scan(value);
  let across = scan_subgroup_totals(within.total);
  return Scanned(join(across.before, within.before), across.total);
}
