// The built-in monoids. Numbers are held as bits, because WGSL may assume that no float is NaN or
// infinite. Needs one OP_ flag, and WIDE, SIGNED or FLOAT as the type is.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;
const ALL = 0xffffffffu;

#if WIDE
#include "value/high_product.wgsl"

alias Number = vec2u; // Low word first.

fn number_unpack(words: array<u32, 2>) -> Number { return vec2u(words[0], words[1]); }
fn number(low: u32, high: u32) -> Number { return vec2u(low, high); }

fn add(a: Number, b: Number) -> Number {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn multiply(a: Number, b: Number) -> Number {
  return vec2u(a.x * b.x, high_product(a.x, b.x) + a.x * b.y + a.y * b.x);
}

fn less(a: Number, b: Number) -> bool {
  let flip = select(0u, SIGN, SIGNED);
  return ((a.y ^ flip) < (b.y ^ flip)) | ((a.y == b.y) & (a.x < b.x));
}

fn is_not_a_number(a: Number) -> bool { return false; }
#else
alias Number = u32;

fn number_unpack(words: array<u32, 1>) -> Number { return words[0]; }
fn number(low: u32, high: u32) -> Number { return high; }
fn is_not_a_number(a: Number) -> bool { return FLOAT & ((a & ~SIGN) > INFINITY); }

#if FLOAT
fn add(a: Number, b: Number) -> Number { return bitcast<u32>(bitcast<f32>(a) + bitcast<f32>(b)); }

fn multiply(a: Number, b: Number) -> Number {
  return bitcast<u32>(bitcast<f32>(a) * bitcast<f32>(b));
}

// In two's complement both zeros are 0.
fn as_integer(a: Number) -> i32 { return select(i32(a & ~SIGN), -i32(a & ~SIGN), a >= SIGN); }
#else
fn add(a: Number, b: Number) -> Number { return a + b; }
fn multiply(a: Number, b: Number) -> Number { return a * b; }
fn as_integer(a: Number) -> i32 { return bitcast<i32>(a ^ select(SIGN, 0u, SIGNED)); }
#endif

fn less(a: Number, b: Number) -> bool { return as_integer(a) < as_integer(b); }
#endif

#if OP_MIN || OP_ARGMIN
fn beats(a: Number, b: Number) -> bool {
  return !is_not_a_number(b) & (is_not_a_number(a) | less(a, b));
}
fn worst() -> Number { return number(ALL, select(select(ALL, ~SIGN, SIGNED), INFINITY, FLOAT)); }
#elif OP_MAX || OP_ARGMAX
fn beats(a: Number, b: Number) -> bool {
  return !is_not_a_number(b) & (is_not_a_number(a) | less(b, a));
}

fn worst() -> Number {
  return number(0u, select(select(0u, SIGN, SIGNED), SIGN | INFINITY, FLOAT));
}
#endif

#if OP_ARGMIN || OP_ARGMAX
struct Value { number: Number, index: u32 }

fn lift(a: Number, index: u32) -> Value { return Value(a, index); }
fn identity() -> Value { return Value(worst(), ALL); }

fn combine(a: Value, b: Value) -> Value {
  if beats(b.number, a.number) | (!beats(a.number, b.number) & (b.index < a.index)) { return b; }
  return a;
}
#else
alias Value = Number;

fn lift(a: Number, index: u32) -> Value { return a; }

fn identity() -> Value {
#if OP_MIN || OP_MAX
  return worst();
#elif OP_MUL
  return number(1u, select(u32(!WIDE), 0x3f800000u, FLOAT));
#elif OP_AND
  return number(ALL, ALL);
#else
  return Number();
#endif
}

fn combine(a: Value, b: Value) -> Value {
#if OP_ADD
  return add(a, b);
#elif OP_MUL
  return multiply(a, b);
#elif OP_AND
  return a & b;
#elif OP_OR
  return a | b;
#elif OP_XOR
  return a ^ b;
#else
  return select(a, b, beats(b, a));
#endif
}
#endif
