// Each workgroup takes a bucket of the last level, and joins its neighbouring ways into *packs* of at
// most PACK_KEYS, for sort/finish.wgsl. A way that is larger than that fails the sample sort. So do more
// packs than the finish has workgroups: one for every `params.usual_keys`, and one for each further bucket.

#include "sort/sample/ledger.wgsl"

var<workgroup> offsets: array<u32, THREADS + 1u>;
var<workgroup> ends: array<u32, THREADS>;   // Of the pack that would start at each way.
var<workgroup> starts: array<u32, THREADS>; // Of each pack.
var<workgroup> packs: vec2u;                // The first in the list, and their number.

fn run(bucket: u32) {
  let ways = last_level().ways;
  for (var way = thread; way <= ways; way += THREADS) {
    offsets[way] = ledger_load(way_word(last_level(), bucket, OFFSET, way));
  }
  workgroupBarrier();
  if thread < ways {
    var end = thread;
    for (var step = ways; step != 0u; step /= 2u) {
      let next = min(end + step, ways);
      end = select(end, next, offsets[next] - offsets[thread] <= PACK_KEYS);
    }
    if end == thread { fail(); }
    ends[thread] = max(end, thread + 1u);
  }
  workgroupBarrier();
  if thread == 0u {
    var count = 0u;
    // After an earlier failure, the offsets may be anything.
    for (var way = select(0u, ways, has_failed()); offsets[way] != offsets[ways]; way = ends[way]) {
      starts[count] = way;
      count++;
    }
    packs = vec2u(state_add(PACKS_LISTED, count), count);
    let most = (state_load(COUNT) + params.usual_keys - 1u) / params.usual_keys + work.groups - 1u;
    if packs.x + count > most {
      fail();
      packs.y = 0u;
    }
  }
  workgroupBarrier();
  if thread < packs.y {
    let pack = piece_of_ways(bucket, starts[thread], ends[starts[thread]]);
    list_piece(packs.x + thread, pack);
    end_piece(packs.x + thread, pack.end_tile);
  }
}
