// Fills `output` with the identity.

fn run(group: u32) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    let index = (group * ROWS + row) * THREADS + thread;
    if index < work.count { output_write(index, value_pack(identity())); }
  }
}
