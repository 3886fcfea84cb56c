// IEEE 754 doubles in integer arithmetic, each a vec2u of its bits. Results are rounded to the
// nearest, ties to even, and keep subnormals. Snippets may call the functions named f64_.

#include "value/int64.wgsl"

const DOUBLE_INFINITY = 0x7ff00000u; // The high word.
const DOUBLE_NAN = vec2u(0u, 0x7ff80000u);

fn f64_neg(a: vec2u) -> vec2u { return a ^ SIGN_OF_64; }
fn f64_abs(a: vec2u) -> vec2u { return a & ~SIGN_OF_64; }
fn f64_is_nan(a: vec2u) -> bool { return (f64_abs(a).y | min(a.x, 1u)) > DOUBLE_INFINITY; }
fn double_is_finite(a: vec2u) -> bool { return f64_abs(a).y < DOUBLE_INFINITY; }
fn double_is_zero(a: vec2u) -> bool { return (f64_abs(a).y | a.x) == 0u; }

// For numbers that are not NaN.
fn double_precedes(a: vec2u, b: vec2u) -> bool {
  let turn = vec2u(u32(i32(a.y & b.y) >> 31u)); // Two negative numbers order as their bits do not.
  return i64_less(a ^ turn, b ^ turn) & !double_is_zero(a | b);
}

fn f64_less(a: vec2u, b: vec2u) -> bool {
  return double_precedes(a, b) & !f64_is_nan(a) & !f64_is_nan(b);
}

fn f64_equal(a: vec2u, b: vec2u) -> bool {
  return (all(a == b) & !f64_is_nan(a)) | double_is_zero(a | b);
}

fn f64_less_equal(a: vec2u, b: vec2u) -> bool { return f64_less(a, b) | f64_equal(a, b); }
fn f64_min(a: vec2u, b: vec2u) -> vec2u { return select(a, b, f64_less(b, a) | f64_is_nan(b)); }
fn f64_max(a: vec2u, b: vec2u) -> vec2u { return select(a, b, f64_less(a, b) | f64_is_nan(b)); }

// The magnitude `digits` * 2^(`exponent` - 1085). A normal number has its leading one at bit 62,
// which leaves a bit for a carry and ten for rounding, and its own biased exponent.
struct Unpacked { exponent: i32, digits: vec2u }

fn double_unpack(a: vec2u) -> Unpacked {
  let high = f64_abs(a).y;
  let exponent = max(high >> 20u, 1u);
  return Unpacked(i32(exponent), u64_shift_left(vec2u(a.x, high - ((exponent - 1u) << 20u)), 10u));
}

// If any bit is lost, the lowest is set, which is all that rounding needs of them.
fn sticky_shift_right(digits: vec2u, count: u32) -> vec2u {
  let by = min(count, 63u);
  let is_far = by >= 32u;
  let lost = ((select(digits.x, digits.y, is_far) << 1u) << (~by % 32u)) | select(0u, digits.x, is_far);
  return u64_shift_right(digits, by) | vec2u(min(lost, 1u), 0u);
}

// Rounds a number whose exponent is not negative. Only the top bit of `sign` counts.
fn double_pack(sign: u32, number: Unpacked) -> vec2u {
  var digits = number.digits;
  var exponent = u32(number.exponent);
  if digits.y == 0u {
    exponent = select(exponent, 0u, digits.x == 0u);
    if exponent >= 32u {
      digits = digits.yx;
      exponent -= 32u;
    }
  }
  // The leading one goes to bit 63, unless the result is subnormal, and later adds 1 to the exponent.
  let shift = min(countLeadingZeros(digits.y), exponent) % 32u;
  digits = u64_shift_left(digits, shift);
  exponent -= shift;
  let kept = u64_shift_right(digits, 11u);
  let carry = ((digits.x & 0x7ffu) + (kept.x & 1u) + 0x3ffu) >> 11u;
  let bits = u64_add(kept, vec2u(carry, exponent << 20u));
  return select(bits, vec2u(0u, DOUBLE_INFINITY), exponent >= 0x7feu) | (vec2u(sign) & SIGN_OF_64);
}

fn f64_add(a: vec2u, b: vec2u) -> vec2u {
  let swaps = u64_less(f64_abs(a), f64_abs(b));
  let greater = select(a, b, swaps);
  let x = double_unpack(greater);
  let y = double_unpack(select(b, a, swaps));
  let aligned = sticky_shift_right(y.digits, u32(x.exponent - y.exponent));
  let subtracts = (a.y ^ b.y) >= SIGN_OF_64.y;
  // x - y is ~(~x + y).
  let turn = vec2u(select(0u, ~0u, subtracts));
  let sum = double_pack(greater.y, Unpacked(x.exponent, u64_add(x.digits ^ turn, aligned) ^ turn));
  if all(a == f64_neg(b)) | (x.exponent == 0x7ff) {
    if x.exponent != 0x7ff { return vec2u(); }
    return select(greater, DOUBLE_NAN, all(a == f64_neg(b)) | f64_is_nan(greater));
  }
  return sum;
}

fn f64_sub(a: vec2u, b: vec2u) -> vec2u { return f64_add(a, f64_neg(b)); }

// Gives a subnormal its leading one at bit 62 too.
fn double_normalize(a: vec2u) -> Unpacked {
  let x = double_unpack(a);
  let zeros = countLeadingZeros(x.digits);
  let shift = zeros.y + select(0u, zeros.x, x.digits.y == 0u) - 1u;
  return Unpacked(x.exponent - i32(shift), u64_shift_left(x.digits, shift));
}

// The same as double_pack, for any exponent.
fn double_round(sign: u32, exponent: i32, digits: vec2u) -> vec2u {
  return double_pack(sign, Unpacked(max(exponent, 0), sticky_shift_right(digits, u32(max(-exponent, 0)))));
}

// A product or a quotient that is zero, infinite, or both and so NaN.
fn double_extreme(a: vec2u, b: vec2u, is_zero: bool, is_infinite: bool) -> vec2u {
  let bits = vec2u(0u, select(0u, DOUBLE_INFINITY, is_infinite)) | ((a ^ b) & SIGN_OF_64);
  return select(bits, DOUBLE_NAN, (is_zero & is_infinite) | f64_is_nan(a) | f64_is_nan(b));
}

fn f64_mul(a: vec2u, b: vec2u) -> vec2u {
  let is_zero = double_is_zero(a) | double_is_zero(b);
  let is_infinite = !double_is_finite(a) | !double_is_finite(b);
  if is_zero | is_infinite { return double_extreme(a, b, is_zero, is_infinite); }
  let x = double_normalize(a);
  let y = double_normalize(b);
  let p = x.digits;
  let q = y.digits;
  // Both are below 2^63, so the middle terms of their product fit in 64 bits.
  let middle = u64_add(u64_add(u64_mul(vec2u(p.x, 0u), vec2u(q.y, 0u)), u64_mul(vec2u(p.y, 0u), vec2u(q.x, 0u))),
                       vec2u(high_product(p.x, q.x), 0u));
  let high = u64_add(u64_mul(vec2u(p.y, 0u), vec2u(q.y, 0u)), vec2u(middle.y, 0u));
  return double_round(a.y ^ b.y, x.exponent + y.exponent - 1021, high | vec2u(min(middle.x | (p.x * q.x), 1u), 0u));
}

fn f64_div(a: vec2u, b: vec2u) -> vec2u {
  let is_zero = double_is_zero(a) | !double_is_finite(b);
  let is_infinite = !double_is_finite(a) | double_is_zero(b);
  if is_zero | is_infinite { return double_extreme(a, b, is_zero, is_infinite); }
  let x = double_normalize(a);
  let y = double_normalize(b);
  // Long division. 55 digits hold the result's 53 and one to round on, even if the first is zero.
  var rest = x.digits;
  var quotient = vec2u();
  for (var step = 0u; step < 55u; step++) {
    let fits = u64_less_equal(y.digits, rest);
    rest = u64_shift_left(select(rest, u64_sub(rest, y.digits), fits), 1u);
    quotient = u64_shift_left(quotient, 1u) | vec2u(u32(fits), 0u);
  }
  let digits = u64_shift_left(quotient, 8u) | vec2u(min(rest.x | rest.y, 1u), 0u);
  return double_round(a.y ^ b.y, x.exponent - y.exponent + 1023, digits);
}
