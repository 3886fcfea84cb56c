// Cuts a range of keys into parts of about equal width. A key's *fraction* is its distance from the
// range's start, scaled so that the range's end has one of the top two bits. Its part follows from the
// top half of that.

#include "value/key.wgsl"

struct Line {
  shift: u32, // The distance is divided by 2^shift, or if that is negative, multiplied.
  start: u32, // The range's start, scaled in the same way.
  scale: u32, // From the number of parts to four times that.
}

fn line_over(least: Key, greatest: Key, parts: u32) -> Line {
  let shift = min(KEY_WORDS * 32u - leading_zeros(difference(greatest, least)), 63u) - 31u;
  let start = scaled(least, shift);
  return Line(shift, start, (parts << 16u) / (max((scaled(greatest, shift) - start) >> 16u, 0x4000u) + 1u));
}

fn fraction_of(line: Line, key: Key) -> u32 { return scaled(key, line.shift) - line.start; }
fn part_of(line: Line, fraction: u32) -> u32 { return ((fraction >> 16u) * line.scale) >> 16u; }

// No key of this part is less, and no key of an earlier one is greater.
fn start_of_part(line: Line, least: Key, greatest: Key, part: u32) -> Key {
  let top = ((part << 16u) + line.scale - 1u) / line.scale;
  if top == 0u { return least; }
  if top > fraction_of(line, greatest) >> 16u { return greatest; }
  return advanced(least, top << 16u, line.shift);
}
