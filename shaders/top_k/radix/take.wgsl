// Takes the selected keys from a chunk of a row. The sums of the earlier chunks say where they go.

#include "top_k/parts/chunk.wgsl"
#include "top_k/parts/take.wgsl"

var<workgroup> has_nth: u32;

fn run(group: u32) {
  let chunk = chunk_of(group);
  let bracket = resume(group, chunk.row);
  var sums = vec2u();
  for (var other = group - chunk.index + thread; other < group; other += THREADS) {
    let at = other * (BINS + 1u) + bracket.bin;
    sums += vec2u(sums_load(at), sums_load(at + 1u));
  }
  let better = workgroup_scan(sums.x).total;
  workgroupBarrier();
  let within = workgroup_scan(sums.y - sums.x).total;
#if FINDS_NTH
  // Only one chunk has it.
  let at = group * (BINS + 1u) + bracket.bin;
  if thread == 0u {
    has_nth = u32(first_rank(chunk.row) - bracket.better - within < sums_load(at + 1u) - sums_load(at));
  }
  if workgroupUniformLoad(&has_nth) != 0u { find_nth(chunk.row, chunk.begin, chunk.end, bracket, within); }
#else
  take_keys(chunk.row, chunk.begin, chunk.end, bracket, vec2u(better, within));
  pad_output(chunk.row, bracket, chunk.index, params.chunks);
#endif
}
