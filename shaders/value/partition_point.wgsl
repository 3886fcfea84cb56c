// The first index from `begin` to `end` for which the including file's `is_before(index)` is false.
// It makes PROBES tests at once. Whatever they answer, the result is within those bounds.

fn partition_point(begin: u32, end: u32) -> u32 {
  var first = begin;
  var length = end - begin;
  while length != 0u {
    let step = length / (PROBES + 1u) + 1u;
    var passed = 0u;
    for (var k = 0u; k < PROBES; k++) { // unroll
      let reach = (k + 1u) * step;
      if is_before(first + min(reach, length) - 1u) & (reach <= length) { passed += step; }
    }
    first += passed;
    length = min(length - passed, step - 1u);
  }
  return first;
}
