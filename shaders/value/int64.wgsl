// 64-bit integers, each a vec2u with the low word first. They wrap. Snippets may call these.

#include "value/high_product.wgsl"

fn u64_add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn u64_sub(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }

fn u64_mul(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x * b.x, high_product(a.x, b.x) + a.x * b.y + a.y * b.x);
}

fn u64_equal(a: vec2u, b: vec2u) -> bool { return all(a == b); }
fn u64_less(a: vec2u, b: vec2u) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }
fn u64_less_equal(a: vec2u, b: vec2u) -> bool { return !u64_less(b, a); }
fn u64_min(a: vec2u, b: vec2u) -> vec2u { return select(a, b, u64_less(b, a)); }
fn u64_max(a: vec2u, b: vec2u) -> vec2u { return select(a, b, u64_less(a, b)); }

// As WGSL's own shifts do, these take the count modulo the width.
fn u64_shift_left(a: vec2u, count: u32) -> vec2u {
  let rest = count % 32u;
  let near = vec2u(a.x << rest, (a.y << rest) | ((a.x >> 1u) >> (31u - rest)));
  return select(near, vec2u(0u, near.x), (count & 32u) != 0u);
}

fn u64_shift_right(a: vec2u, count: u32) -> vec2u {
  let rest = count % 32u;
  let near = vec2u((a.x >> rest) | ((a.y << 1u) << (31u - rest)), a.y >> rest);
  return select(near, vec2u(near.y, 0u), (count & 32u) != 0u);
}

const SIGN_OF_64 = vec2u(0u, 0x80000000u);

fn i64_add(a: vec2u, b: vec2u) -> vec2u { return u64_add(a, b); }
fn i64_sub(a: vec2u, b: vec2u) -> vec2u { return u64_sub(a, b); }
fn i64_mul(a: vec2u, b: vec2u) -> vec2u { return u64_mul(a, b); }
fn i64_neg(a: vec2u) -> vec2u { return u64_sub(vec2u(), a); }
fn i64_abs(a: vec2u) -> vec2u { return select(a, i64_neg(a), a.y >= SIGN_OF_64.y); }
fn i64_equal(a: vec2u, b: vec2u) -> bool { return all(a == b); }
fn i64_less(a: vec2u, b: vec2u) -> bool { return u64_less(a ^ SIGN_OF_64, b ^ SIGN_OF_64); }
fn i64_less_equal(a: vec2u, b: vec2u) -> bool { return !i64_less(b, a); }
fn i64_min(a: vec2u, b: vec2u) -> vec2u { return select(a, b, i64_less(b, a)); }
fn i64_max(a: vec2u, b: vec2u) -> vec2u { return select(a, b, i64_less(a, b)); }
