// Keeps the first key of each run.

#include "value/key.wgsl"

fn passes(row: u32, i: u32) -> bool {
  let differs = any(unflipped(key_unpack(elements[row])) != unflipped(key_unpack(element_before(row, i))));
  return ((row == 0u) & (i == 0u)) | differs;
}
