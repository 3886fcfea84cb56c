// `goes_before(a, b)` compares stored keys: in the sort's order, or by the user's comparator. Keys
// stay words until then, so that moving one keeps its bits.

alias Words = array<u32, KEY_SIZE>;

#if BY_COMPARATOR
fn goes_before(a: Words, b: Words) -> bool { return comparator(stored_unpack(a), stored_unpack(b)); }
#else
#include "value/key.wgsl"

fn compared(key: Words) -> Key {
#if WHOLE_KEYS
  return ordered(key_unpack(key));
#else
  return sort_field(key_unpack(key));
#endif
}

fn goes_before(a: Words, b: Words) -> bool { return precedes(compared(a), compared(b)); }
#endif
