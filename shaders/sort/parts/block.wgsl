// A *block* is at most a tile of keys, which one workgroup sorts on all their digits.

struct Block {
  first: u32,
  count: u32,        // Zero if the workgroup has nothing to sort.
  segment_bits: u32, // Of the segments' numbers, if it has several.
}
