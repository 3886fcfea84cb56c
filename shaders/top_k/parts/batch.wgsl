// The BATCH scores that a thread loads at once: ROWS vectors.

#include "top_k/parts/rows.wgsl"

// `places` rise, and are multiples of VECTOR.
fn load_vectors(row: Row, places: array<u32, ROWS>) -> array<Key, BATCH> {
  var scores = array<Key, BATCH>();
  if (row.first % VECTOR == 0u) & (places[ROWS - 1u] + VECTOR <= row.length) {
    for (var r = 0u; r < ROWS; r++) { // unroll
      let vector = keys_read_vector(row.first + places[r]);
      for (var i = 0u; i < VECTOR; i++) { // unroll
        scores[r * VECTOR + i] = ordered(key_unpack(vector[i]));
      }
    }
  } else {
    for (var r = 0u; r < ROWS; r++) { // unroll
      for (var i = 0u; i < VECTOR; i++) { // unroll
        scores[r * VECTOR + i] = ordered(key_at(row, places[r] + i));
      }
    }
  }
  return scores;
}

fn load_batch(row: Row, first: u32, stride: u32) -> array<Key, BATCH> {
  var places = array<u32, ROWS>();
  for (var r = 0u; r < ROWS; r++) { // unroll
    places[r] = first + r * stride;
  }
  return load_vectors(row, places);
}
