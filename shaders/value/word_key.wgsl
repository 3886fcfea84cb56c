// A key of up to 32 bits. The including file defines IS_FLOAT and `unflipped(key)`: the ordered form
// but for `params.flip`, which holds an integer's sign and the direction.

alias Key = u32;

fn key_unpack(words: array<u32, 1>) -> Key { return words[0]; }
fn key_pack(key: Key) -> array<u32, 1> { return array<u32, 1>(key); }
fn with_key_word(key: Key, w: u32, word: u32) -> Key { return word; }

fn ordered(key: Key) -> Key { return unflipped(key) ^ params.flip; }
fn precedes(a: Key, b: Key) -> bool { return a < b; }
fn is_nan(key: Key) -> bool { return IS_FLOAT & ((key & ~params.sign) > params.infinity); }
fn key_bits(begin: u32, end: u32) -> Key { return word_bits(0u, begin, end); }

// The 32 bits below the top `skipped`, which are from 1 to 31.
fn bits_after(key: Key, skipped: u32) -> u32 { return key << skipped; }

// Flipping after the shift lets it share an instruction with the mask.
fn digit_of(key: Key) -> u32 {
  return ((unflipped(key) >> digit_shift) ^ (params.flip >> digit_shift)) & digit_mask;
}
