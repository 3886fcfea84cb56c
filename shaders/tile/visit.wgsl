// Calls the kernel's `visit(words, index)` for every element of `input` in [begin, end), in no
// particular order. Workgroup `group` of `groups` takes its share in chunks, with many loads in
// flight. `begin` is a multiple of RUN.

const CHUNK = THREADS * ROWS * RUN;

fn visit_chunk(first: u32, end: u32) {
  if first + CHUNK > end {
    for (var i = first + thread; i < end; i += THREADS) { visit(input_read(i), i); }
    return;
  }
  var runs = array<array<array<u32, INPUT_WORDS>, RUN>, ROWS>();
  for (var row = 0u; row < ROWS; row++) { // unroll
    runs[row] = input_read_run(first + slot_of(row) * RUN);
  }
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < RUN; i++) { // unroll
      visit(runs[row][i], first + slot_of(row) * RUN + i);
    }
  }
}

fn slot_of(row: u32) -> u32 { return row * THREADS + thread; }

fn visit_all(begin: u32, end: u32, group: u32, groups: u32) {
  for (var first = begin + group * CHUNK; first < end; first += groups * CHUNK) {
    visit_chunk(first, end);
  }
}
