// The one read of the keys: a thread finds the best of one part of a strand.

#include "top_k/parts/strands.wgsl"

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  let strand = index % params.strands;
  let part = index / params.strands % params.parts;
  let row = row_at(index / params.strands / params.parts);
  let first = part * stripes_in_part(row);
  let end = min(first + stripes_in_part(row), ceil_div(row.length, params.strands * VECTOR));

  var best = Entry(worst_score(), place_in_strand(strand, first));
  for (var stripe = first; stripe < end; stripe += ROWS) {
    var places = array<u32, ROWS>();
    for (var r = 0u; r < ROWS; r++) { // unroll
      places[r] = place_in_strand(strand, stripe + r);
    }
    let scores = load_vectors(row, places);
    for (var r = 0u; r < ROWS; r++) { // unroll
      var least = scores[r * VECTOR];
      for (var i = 0u; i < VECTOR; i++) { // unroll
        least = better_score(least, scores[r * VECTOR + i]);
      }
      if precedes(least, best.score) { best = Entry(least, places[r]); }
    }
  }
  parts_write((row.index * params.strands + strand) * params.parts + part, entry_pack(best));
}
