// `find_cut(tile)` is a tile's cut, if it `exists`, and otherwise zero. Each TEAM of neighbouring
// threads searches for one, with a probe for every thread. The whole workgroup calls it.
//
// Each file of merge/path defines `aim(tile)`, which returns the least and the greatest possible
// cut, and `is_before(index)`, which from then on is true before that cut. Cuts rise only if the
// input is in order.

#choose "merge/path"

var<workgroup> found: array<atomic<u32>, THREADS / TEAM>;

// Steps are multiples of GRAIN for as long as they can be. Then all tiles probe the same few keys,
// which stay in the cache.
fn step_within(span: u32) -> u32 {
  let step = (span + TEAM) / (TEAM + 1u);
  return select(step, (step + GRAIN - 1u) / GRAIN * GRAIN, span > GRAIN);
}

fn find_cut(tile: u32, exists: bool) -> u32 {
  var bounds = vec2u();
  if exists { bounds = aim(tile); }
  var cut = bounds.x / GRAIN * GRAIN;
  if thread % TEAM == 0u { atomicStore(&found[thread / TEAM], cut); }
  for (var span = params.longest + GRAIN; span > 1u; span = step_within(span)) {
    let step = step_within(span);
    let reach = cut + (thread % TEAM + 1u) * step;
    var is_passed = reach <= bounds.x;
    if !is_passed & (reach <= bounds.y) { is_passed = is_before(reach - 1u); }
    workgroupBarrier();
    if is_passed { atomicAdd(&found[thread / TEAM], step); }
    workgroupBarrier();
    cut = atomicLoad(&found[thread / TEAM]);
    bounds.y = min(bounds.y, cut + step - 1u);
  }
  return cut;
}
