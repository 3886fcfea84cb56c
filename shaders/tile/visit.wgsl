// Calls the kernel's `visit(words, index)` for every element of `input` in [begin, end), in no
// particular order. Workgroup `group` of `groups` takes its share in chunks, with many loads in
// flight. `begin` is a multiple of VECTOR.
//
// A kernel that GLANCES has slow work for a few elements, which this keeps out of the unrolled
// loop. As long as it `is_looking()`, an element for which `glance(words)` is false is read again
// for `inspect(words, index)`. One in a partial chunk is inspected without a glance.

const CHUNK = THREADS * ROWS * VECTOR;

fn visit_chunk(first: u32, end: u32) {
  if first + CHUNK > end {
    for (var i = first + thread; i < end; i += THREADS) {
      let words = input_read(i);
      visit(words, i);
#if GLANCES
      if is_looking() { inspect(words, i); }
#endif
    }
    return;
  }
  var runs = array<array<array<u32, INPUT_WORDS>, VECTOR>, ROWS>();
  for (var row = 0u; row < ROWS; row++) { // unroll
    runs[row] = input_read_vector(first + slot_of(row) * VECTOR);
  }
#if GLANCES
  var left = 0u;
  if is_looking() {
    for (var row = 0u; row < ROWS; row++) { // unroll
      for (var i = 0u; i < VECTOR; i++) { // unroll
        if !glance(runs[row][i]) { left |= 1u << (row * VECTOR + i); }
      }
    }
  }
#endif
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      visit(runs[row][i], first + slot_of(row) * VECTOR + i);
    }
  }
#if GLANCES
  for (; (left != 0u) & is_looking(); left &= left - 1u) {
    let item = firstTrailingBit(left);
    let index = first + slot_of(item / VECTOR) * VECTOR + item % VECTOR;
    inspect(input_read(index), index);
  }
#endif
}

fn slot_of(row: u32) -> u32 { return row * THREADS + thread; }

// Last chunk first: a cache holds the end of what was just written, and the next kernel to read the
// same input starts at its beginning.
fn visit_all(begin: u32, end: u32, group: u32, groups: u32) {
  let chunks = (end - begin + CHUNK - 1u) / CHUNK;
  for (var turn = group; turn < chunks; turn += groups) {
    visit_chunk(begin + (chunks - 1u - turn) * CHUNK, end);
  }
}
