// `keys` are sorted bins, and `scanned` their values' scan by key. The last element of each run
// combines its total into `output`.

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  let bin = keys_load(index);
  let is_last = (index + 1u == work.count) | (keys_load(min(index + 1u, work.count - 1u)) != bin);
  if is_last & (bin < params.bins) {
    output_write(bin, value_pack(combine(value_unpack(output_read(bin)), value_unpack(scanned_read(index)))));
  }
}
