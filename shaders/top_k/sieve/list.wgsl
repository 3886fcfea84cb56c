// Lists the keys that meet the limit, in no order. A strand's threads, one for each part, together
// read those parts again whose best meets it. A row's length goes on counting past `params.room`,
// and top_k/radix/select.wgsl then makes its list anew.

#include "top_k/parts/strands.wgsl"

var<workgroup> wanted_parts: array<u32, THREADS>;
var<workgroup> wanted_counts: array<atomic<u32>, THREADS>;

fn list_vector(row: Row, place: u32, limit: Entry) {
  let scores = load_vectors(row, array<u32, 1>(place));
  var meets = 0u;
  for (var i = 0u; i < VECTOR; i++) { // unroll
    meets |= u32((place + i < row.length) & !beats(limit, Entry(scores[i], place))) << i;
  }
  if meets == 0u { return; }
  var slot = lengths_add(row.index, countOneBits(meets));
  for (var i = 0u; i < VECTOR; i++) { // unroll
    if ((meets & (1u << i)) != 0u) & (slot < params.room) {
      list_write(row.index * params.room + slot, entry_pack(Entry(scores[i], place + i)));
      slot++;
    }
  }
}

fn run(group: u32) {
  let index = min(group * THREADS + thread, work.count - 1u);
  let part = thread % params.parts;
  let team = thread - part;
  let row = row_at(index / params.parts / params.strands);
  let limit = entry_unpack(limits_read(row.index));
  let is_wanted = (group * THREADS + thread < work.count) & !beats(limit, entry_unpack(parts_read(index)));
  atomicStore(&wanted_counts[thread], 0u);
  workgroupBarrier();
  if is_wanted { wanted_parts[team + atomicAdd(&wanted_counts[team], 1u)] = part; }
  workgroupBarrier();

  let stripes = stripes_in_part(row);
  for (var i = part; i < atomicLoad(&wanted_counts[team]) * stripes; i += params.parts) {
    let stripe = wanted_parts[team + i / stripes] * stripes + i % stripes;
    list_vector(row, place_in_strand(index / params.parts % params.strands, stripe), limit);
  }
}
