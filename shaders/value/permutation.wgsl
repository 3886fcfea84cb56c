// What defines a permutation, so that every device makes the same one. Each index draws one of
// ceil(count / MEAN_GROUP) groups. The groups follow one another, each in a random order of its
// own. Every permutation is then as likely (Sandelius, 1962; Rao, 1961).

#include "value/philox.wgsl"

// Streams of random words.
const GROUP_DRAWS = 0u;
const ORDER_DRAWS = 1u;
const TIE_DRAWS = 2u;

// Words 4 * index to 4 * index + 3 of a stream.
fn draws(stream: u32, index: u32) -> vec4u { return philox(vec4u(index, stream, work.count, 0u)); }
