// Sets the bit of each segment's first element in the zeroed bitmap `heads`, from `offsets` or for
// rows. Whatever the offsets hold, the bitmap cuts the elements into segments.

fn mark(i: u32) {
  if i < elements_load(0u) { heads_or(i / 32u, 1u << (i % 32u)); }
}

fn run(group: u32) {
  let segment = group * THREADS + thread;
#if HAS_OFFSETS
  if segment == 0u {
    mark(0u);
    mark(offsets_load(0u));
  }
  if segment < work.count { mark(offsets_load(segment + 1u)); }
#else
  if segment < work.count { mark(segment * params.row_length); }
#endif
}
