// Stands for a read-only port `keys`, whose elements the user's `transform` computes from those of
// the port `stored`.

fn computed_key(stored: array<u32, STORED_WORDS>, index: u32) -> array<u32, KEYS_WORDS> {
  var words = computed_pack(transform(stored_unpack(stored), index));
  words[0] &= KEY_MASK;
  return words;
}

fn keys_read(index: u32) -> array<u32, KEYS_WORDS> { return computed_key(stored_read(index), index); }

fn keys_read_vector(first: u32) -> array<array<u32, KEYS_WORDS>, KEYS_VECTOR> {
  let stored = stored_read_vector(first);
  var keys = array<array<u32, KEYS_WORDS>, KEYS_VECTOR>();
  for (var i = 0u; i < KEYS_VECTOR; i++) { // unroll
    keys[i] = computed_key(stored[i], first + i);
  }
  return keys;
}
