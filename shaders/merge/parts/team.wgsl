// `find_cut(tile)` is a tile's cut, if it `exists`, and otherwise zero. Each TEAM of neighbouring
// threads searches for one, with a probe for every thread. The whole workgroup calls it.
//
// Each file of merge/path defines `aim(tile)`, which returns the least and the greatest possible
// cut, and `is_before(index)`, which from then on is true before that cut. Cuts rise only if the
// input is in order.

#choose "merge/path"

var<workgroup> found: array<atomic<u32>, THREADS / TEAM>;

fn find_cut(tile: u32, exists: bool) -> u32 {
  var bounds = vec2u();
  if exists { bounds = aim(tile); }
  if thread % TEAM == 0u { atomicStore(&found[thread / TEAM], bounds.x); }
  for (var round = 0u; round < params.cut_rounds; round++) {
    let step = (bounds.y - bounds.x) / (TEAM + 1u) + 1u;
    let reach = bounds.x + (thread % TEAM + 1u) * step;
    var is_passed = false;
    if reach <= bounds.y { is_passed = is_before(reach - 1u); }
    workgroupBarrier();
    if is_passed { atomicAdd(&found[thread / TEAM], step); }
    workgroupBarrier();
    bounds.x = atomicLoad(&found[thread / TEAM]);
    bounds.y = min(bounds.y, bounds.x + step - 1u);
  }
  return bounds.x;
}
