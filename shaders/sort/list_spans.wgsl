// Lists, for each window of a segmented sort, the long segments in it (see sort/span/listed.wgsl): the one
// that covers its first key from before, and the one that starts in it. `any_long` becomes the
// number of keys if there is one, and must be zero beforehand.
//
// `last_heads` has been scanned: it holds the last head up to the end of each window.

const NO_HEAD = 0xffffffffu;

// The first head after the one at `begin`, which is the last of its window.
fn segment_end(begin: u32) -> u32 {
  var low = begin / WINDOW_KEYS + 1u;
  var high = work.count;
  while low < high {
    let middle = (low + high) / 2u;
    if last_heads_load(middle) > begin { high = middle; } else { low = middle + 1u; }
  }
  if low == work.count { return elements_load(0u); }
  return first_heads_load(low);
}

fn long_segment(begin: u32) -> array<u32, 2> {
  let end = segment_end(begin);
  if end <= begin / WINDOW_KEYS * WINDOW_KEYS + BLOCK_KEYS { return array<u32, 2>(); }
  any_long_max(0u, elements_load(0u));
  return array<u32, 2>(begin, end);
}

fn run(group: u32) {
  let window = group * THREADS + thread;
  if window >= work.count { return; }
  let first_head = first_heads_load(window);
  var incoming = array<u32, 2>();
  var outgoing = array<u32, 2>();
  if first_head != window * WINDOW_KEYS { incoming = long_segment(last_heads_load(window - 1u)); }
  if first_head != NO_HEAD { outgoing = long_segment(last_heads_load(window)); }
  spans_write(window * 2u, incoming);
  spans_write(window * 2u + 1u, outgoing);
}
