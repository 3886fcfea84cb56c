// The sieve is top_k/pick.wgsl's method with the whole GPU for a team. A row is cut into *stripes* of
// `params.strands` vectors, and a *strand* is one vector of each stripe. The k-th best of the
// strands' best keys is a limit that few more than k keys meet. A strand has `params.parts` parts.
//
// In the entry of a part, a strand or the limit, the place is that of the vector.

#include "top_k/parts/batch.wgsl"
#include "value/grid.wgsl"

fn stripes_in_part(row: Row) -> u32 {
  return ceil_div(row.length, params.strands * params.parts * ROWS_IN_PART * VECTOR) * ROWS_IN_PART;
}

// Each stripe is shuffled, so that no order or period in the keys gives few strands the best.
fn place_in_strand(strand: u32, stripe: u32) -> u32 {
  return (stripe * params.strands + ((strand ^ (scrambled(stripe) >> 16u)) & (params.strands - 1u))) * VECTOR;
}
