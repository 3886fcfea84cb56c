// Writes each element's bin and its Value, for a sort. What has no bin goes after the last.

#include "scatter/parts/bin.wgsl"

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  let value = value_at(values_read(index), index);
  keys_store(index, min(bin_of(input_read(index), params.first_index + index), params.bins));
  lifted_write(index, value_pack(value));
}
