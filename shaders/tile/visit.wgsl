// Calls the kernel's `visit(words, index)` for every element of `input` in [begin, end), in no
// particular order. Workgroup `group` of `groups` takes its share in chunks, with many loads in
// flight. `begin` is a multiple of VECTOR.
//
// A kernel that HAS_QUICK_VISIT keeps slow work out of the unrolled loop: in a full chunk, only the
// elements for which its `quick_visit(words)` returns false are read again and visited.

const CHUNK = THREADS * ROWS * VECTOR;

fn vector_start(chunk: u32, row: u32) -> u32 { return chunk + (row * THREADS + thread) * VECTOR; }

fn visit_rest(first: u32, end: u32) {
  let whole = end - (end - first) % VECTOR;
  for (var start = first + thread * VECTOR; start < whole; start += THREADS * VECTOR) {
    let vector = input_read_vector(start);
    for (var i = 0u; i < VECTOR; i++) { // unroll
      visit(vector[i], start + i);
    }
  }
  if VECTOR > 1u {
    if whole + thread < end { visit(input_read(whole + thread), whole + thread); }
  }
}

fn visit_chunk(first: u32, end: u32) {
  if first + CHUNK > end {
    visit_rest(first, end);
    return;
  }
  var vectors = array<array<array<u32, INPUT_WORDS>, VECTOR>, ROWS>();
  for (var row = 0u; row < ROWS; row++) { // unroll
    vectors[row] = input_read_vector(vector_start(first, row));
  }
#if HAS_QUICK_VISIT
  const_assert ROWS * VECTOR <= 32u;
  var left = 0u;
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      if !quick_visit(vectors[row][i]) { left |= 1u << (row * VECTOR + i); }
    }
  }
  for (; left != 0u; left &= left - 1u) {
    let item = firstTrailingBit(left);
    let index = vector_start(first, item / VECTOR) + item % VECTOR;
    visit(input_read(index), index);
  }
#else
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      visit(vectors[row][i], vector_start(first, row) + i);
    }
  }
#endif
}

// Last chunk first: a cache holds the end of what was just written, and the next kernel to read the
// same input starts at its beginning.
fn visit_all(begin: u32, end: u32, group: u32, groups: u32) {
  let chunks = (end - begin + CHUNK - 1u) / CHUNK;
  for (var turn = group; turn < chunks; turn += groups) {
    visit_chunk(begin + (chunks - 1u - turn) * CHUNK, end);
  }
}
