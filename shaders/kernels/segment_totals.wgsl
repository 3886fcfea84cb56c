// Collects each segment's total from `ends`, where a scan left it at the segment's last element.

fn run(group: u32) {
  let segment = group * THREADS + thread;
  if segment >= work.count { return; }
  let end = min(offsets_load(segment + 1u), elements_load(0u));
  if offsets_load(segment) < end {
    output_write(segment, ends_read(end - 1u));
  } else {
    output_write(segment, value_pack(identity()));
  }
}
