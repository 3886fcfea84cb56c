// Arithmetic on scores, which wraps around.

#include "value/key.wgsl"

#if WIDE_KEYS
fn plus(a: Key, b: Key) -> Key { return a + b + vec2u(0u, u32(a.x + b.x < a.x)); }
fn minus(a: Key, b: Key) -> Key { return a - b - vec2u(0u, u32(a.x < b.x)); }
fn as_score(word: u32) -> Key { return vec2u(word, 0u); }
fn top_word(a: Key) -> u32 { return a.y; }
fn bit_width(a: Key) -> u32 { return select(64u - countLeadingZeros(a.y), 32u - countLeadingZeros(a.x), a.y == 0u); }

fn shifted_up(word: u32, by: u32) -> Key {
  let n = by % 32u;
  return select(vec2u(word << n, (word >> 1u) >> (31u - n)), vec2u(0u, word << n), by >= 32u);
}

fn shifted_down(a: Key, by: u32) -> u32 {
  let n = by % 32u;
  return select((a.x >> n) | ((a.y << 1u) << (31u - n)), a.y >> n, by >= 32u);
}
#else
fn plus(a: Key, b: Key) -> Key { return a + b; }
fn minus(a: Key, b: Key) -> Key { return a - b; }
fn as_score(word: u32) -> Key { return word; }
fn top_word(a: Key) -> u32 { return a; }
fn bit_width(a: Key) -> u32 { return 32u - countLeadingZeros(a); }
fn shifted_up(word: u32, by: u32) -> Key { return word << by; }
fn shifted_down(a: Key, by: u32) -> u32 { return a >> by; }
#endif
