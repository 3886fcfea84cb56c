// The built-in monoids but min and max. Numbers are held as bits, because WGSL may assume that no float is NaN or
// infinite. Needs one OP_ flag, and WIDE, SIGNED or FLOAT as the type is.

const SIGN = 0x80000000u;
const INFINITY = select(0x7f800000u, 0x7ff00000u, WIDE); // This and ONE are a float's high word.
const ONE = select(0x3f800000u, 0x3ff00000u, WIDE);
const ALL = 0xffffffffu;

#if WIDE
alias Number = vec2u; // Low word first.

fn number_unpack(words: array<u32, 2>) -> Number { return vec2u(words[0], words[1]); }
fn number(low: u32, high: u32) -> Number { return vec2u(low, high); }

#if FLOAT
#include "value/f64.wgsl"

#if NATIVE_DOUBLES
fn as_double(a: Number) -> f64 { return bitcast<f64>((u64(a.y) << 32u) | u64(a.x)); }
fn as_number(a: f64) -> Number { return vec2u(u32(bitcast<u64>(a)), u32(bitcast<u64>(a) >> 32u)); }
fn add(a: Number, b: Number) -> Number { return as_number(as_double(a) + as_double(b)); }
fn multiply(a: Number, b: Number) -> Number { return as_number(as_double(a) * as_double(b)); }
#else
fn add(a: Number, b: Number) -> Number { return f64_add(a, b); }
fn multiply(a: Number, b: Number) -> Number { return f64_mul(a, b); }
#endif

fn less(a: Number, b: Number) -> bool { return double_precedes(a, b); }
fn is_not_a_number(a: Number) -> bool { return f64_is_nan(a); }
#else
#include "value/int64.wgsl"

fn add(a: Number, b: Number) -> Number { return u64_add(a, b); }
fn multiply(a: Number, b: Number) -> Number { return u64_mul(a, b); }
fn less(a: Number, b: Number) -> bool { return select(u64_less(a, b), i64_less(a, b), SIGNED); }
fn is_not_a_number(a: Number) -> bool { return false; }
#endif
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

#if OP_ARGMIN || OP_ARGMAX
#include "value/indexed.wgsl"
#else
alias Value = Number;

fn lift(a: Number, index: u32) -> Value { return a; }

fn identity() -> Value {
#if OP_MUL
  return select(number(1u, u32(!WIDE)), number(0u, ONE), FLOAT);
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
#else
  return a ^ b;
#endif
}
#endif
