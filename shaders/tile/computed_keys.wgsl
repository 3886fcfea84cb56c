// An `input` for tile/visit.wgsl: the keys of value/computed_key.wgsl. They are also written to `kept`,
// which has room for whole vectors.

fn input_read_vector(first: u32) -> array<array<u32, KEYS_WORDS>, VECTOR> {
  let keys = keys_read_vector(first);
  kept_write_vector(first, keys);
  return keys;
}

// Only the last, partial vector is read this way. Its first element's thread writes it.
fn input_read(index: u32) -> array<u32, KEYS_WORDS> {
  let first = index - index % VECTOR;
  var keys = array<array<u32, KEYS_WORDS>, VECTOR>();
  for (var i = 0u; i < VECTOR; i++) { keys[i] = keys_read(min(first + i, work.count - 1u)); }
  if index == first { kept_write_vector(first, keys); }
  return keys[index - first];
}
