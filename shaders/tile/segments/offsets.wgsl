// Segments lie between `offsets`, which each thread searches for its own. The elements before the
// first offset have the number -1, and those after the last one have `segment_count`.

var<private> own_segment: u32;
var<private> own_offsets_end: u32; // The index of the first offset past the thread's elements.
var<private> has_empty_segments: bool;

// The index of the first offset above `index`, from `begin` to `end`.
fn offset_above(index: u32, begin: u32, end: u32) -> u32 {
  var low = begin;
  var high = end;
  while low < high {
    let middle = (low + high) / 2u;
    if offsets_load(middle) > index { high = middle; } else { low = middle + 1u; }
  }
  return low;
}

fn offset_at(i: u32) -> u32 {
  return select(0xffffffffu, offsets_load(min(i, segment_count)), i <= segment_count);
}

// Skips the offsets from `begin` on that equal `offset`, in steps that double.
fn skip_equal_offsets(offset: u32, begin: u32) -> u32 {
  var step = 1u;
  while offset_at(begin + step) == offset { step *= 2u; }
  return offset_above(offset, begin + step / 2u + 1u, min(begin + step, segment_count + 1u));
}

fn find_heads(tile: u32) -> u32 {
  let first = first_element(tile);
  var next = offset_above(first, 0u, segment_count + 1u);
  own_segment = next - 1u;
  has_empty_segments = false;
  var found = u32((first == 0u) | (offset_at(own_segment) == first));
  var previous = first;
  var offset = offset_at(next);
  // Offsets out of order end the walk too.
  while (offset > previous) & (offset <= first + ITEMS) {
    found |= 1u << (offset - first);
    previous = offset;
    next++;
    offset = offset_at(next);
    if offset == previous {
      has_empty_segments = true;
      next = skip_equal_offsets(previous, next);
      offset = offset_at(next);
    }
  }
  own_offsets_end = next;
  return found;
}

fn first_segment(tile: u32, before: Sum) -> u32 { return own_segment; }

fn next_segment(segment: u32, index: u32) -> u32 {
  if has_empty_segments { return offset_above(index, segment + 2u, own_offsets_end) - 1u; }
  return segment + 1u;
}

fn output_count() -> u32 { return segment_count; }
