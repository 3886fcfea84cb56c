// To and from 64-bit numbers. A float is rounded to the nearest, ties to even, and an integer
// toward zero. Snippets may call these.

#include "value/f64.wgsl"
#include "value/narrow.wgsl"

fn u64_from_u32(a: u32) -> vec2u { return vec2u(a, 0u); }
fn i64_from_i32(a: i32) -> vec2u { return vec2u(u32(a), u32(a >> 31u)); }
fn f64_from_u64(a: vec2u) -> vec2u { return double_pack(0u, Unpacked(1085, a)); }
fn f64_from_i64(a: vec2u) -> vec2u { return double_pack(a.y, Unpacked(1085, i64_abs(a))); }

fn f64_from_f32(a: f32) -> vec2u {
  let bits = bitcast<u32>(a);
  let magnitude = bits & 0x7fffffffu;
  if magnitude >= 0x7f800000u { return vec2u(bits << 29u, u32(i32(bits) >> 3u) | DOUBLE_INFINITY); }
  let exponent = max(magnitude >> 23u, 1u);
  let digits = (magnitude - ((exponent - 1u) << 23u)) << 7u;
  return double_pack(bits, Unpacked(i32(exponent) + 896, vec2u(0u, digits)));
}

fn f32_from_f64(a: vec2u) -> f32 {
  let x = double_unpack(a);
  let exponent = clamp(x.exponent - 897, 0, 254);
  let digits = sticky_shift_right(x.digits, u32(32 + max(897 - x.exponent, 0))).x;
  let magnitude = min((u32(exponent) << 23u) + round_off(digits, 7u), 0x7f800000u);
  return bitcast<f32>(select(magnitude, 0x7fc00000u, f64_is_nan(a)) | (a.y & SIGN_OF_64.y));
}

// Low bits that an f64 would round off become one bit, so that the number is rounded only once.
fn f32_from_u64(a: vec2u) -> f32 {
  let low = select(a.x, (a.x | ((a.x & 0x7ffu) + 0x7ffu)) & ~0x7ffu, a.y >= 0x200000u);
  return f32_from_f64(f64_from_u64(vec2u(low, a.y)));
}

fn f32_from_i64(a: vec2u) -> f32 {
  return bitcast<f32>(bitcast<u32>(f32_from_u64(i64_abs(a))) | (a.y & SIGN_OF_64.y));
}

// A number that the type cannot hold gives an unspecified result.
fn i64_from_f64(a: vec2u) -> vec2u {
  let x = double_unpack(a);
  let whole = u64_shift_right(u64_shift_left(x.digits, 1u), u32(1086 - x.exponent));
  return select(select(whole, i64_neg(whole), a.y >= SIGN_OF_64.y), vec2u(), x.exponent < 1023);
}

fn u64_from_f64(a: vec2u) -> vec2u { return i64_from_f64(a); }
