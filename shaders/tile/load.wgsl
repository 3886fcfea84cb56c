// Loads a tile of `input` into registers, as Sums that start no segment. Past the end they are empty.
//
// A thread holds ROWS vectors of VECTOR neighbouring elements. The including file places them, by
// `vector_start(tile, row)`. src/primitives/algebra.cpp generates `value_at(words, index)`.

const TILE = THREADS * ROWS * VECTOR;

var<private> items: array<array<Sum, VECTOR>, ROWS>;

fn element(words: array<u32, INPUT_WORDS>, index: u32) -> Sum {
#if INPUT_IS_SUMS
  return sum_unpack(words);
#elif SEGMENTED
  return Sum(value_at(words, params.first_index + index), 0u);
#else
  return value_at(words, params.first_index + index);
#endif
}

fn load_tile(tile: u32) { load_tile_from(tile, 0u); }

// Vectors before the one that starts at `least` may get its values, which saves their loads.
fn load_tile_from(tile: u32, least: u32) {
  if (tile + 1u) * TILE <= work.count {
    for (var row = 0u; row < ROWS; row++) { // unroll
      let first = max(vector_start(tile, row), least);
      let words = input_read_vector(first);
      for (var i = 0u; i < VECTOR; i++) { // unroll
        items[row][i] = element(words[i], first + i);
      }
    }
  } else {
    // Loads past the end repeat the last element, so that they need no branch.
    var words = array<array<array<u32, INPUT_WORDS>, VECTOR>, ROWS>();
    for (var row = 0u; row < ROWS; row++) { // unroll
      for (var i = 0u; i < VECTOR; i++) { // unroll
        words[row][i] = input_read(min(vector_start(tile, row) + i, max(work.count, 1u) - 1u));
      }
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      let first = vector_start(tile, row);
      for (var i = 0u; i < VECTOR; i++) { // unroll
        items[row][i] = empty_sum();
        if first + i < work.count { items[row][i] = element(words[row][i], first + i); }
      }
    }
  }
}
