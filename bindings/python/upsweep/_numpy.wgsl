// NumPy's arithmetic, where WGSL and the snippets' 64-bit functions lack it or leave it to the device.
// A kernel gets only the functions that it names. A blank line ends each.

fn f32_magnitude(a: f32) -> u32 { return bitcast<u32>(a) & 0x7fffffffu; }

fn f32_is_nan(a: f32) -> bool { return f32_magnitude(a) > 0x7f800000u; }

// Floats are compared as integers, since a device may ignore NaN and flush subnormals.
fn f32_rank(a: f32) -> i32 {
  return select(i32(f32_magnitude(a)), -i32(f32_magnitude(a)), bitcast<i32>(a) < 0);
}

fn f32_less(a: f32, b: f32) -> bool {
  return (f32_rank(a) < f32_rank(b)) & !f32_is_nan(a) & !f32_is_nan(b);
}

fn f32_less_equal(a: f32, b: f32) -> bool {
  return (f32_rank(a) <= f32_rank(b)) & !f32_is_nan(a) & !f32_is_nan(b);
}

fn f32_equal(a: f32, b: f32) -> bool { return (f32_rank(a) == f32_rank(b)) & !f32_is_nan(a); }

// The same number, hidden from a compiler that would fuse or reorder the operations around it.
fn f32_rounded(a: f32, zero: u32) -> f32 { return bitcast<f32>(bitcast<u32>(a) ^ zero); }

fn f32_with_sign(a: f32, sign: u32) -> f32 {
  return bitcast<f32>(f32_magnitude(a) | (sign & 0x80000000u));
}

// The digits, with the leading one at bit 23, and the exponent.
fn f32_normalize(a: f32) -> vec2u {
  let exponent = max(f32_magnitude(a) >> 23u, 1u);
  let digits = f32_magnitude(a) - ((exponent - 1u) << 23u);
  let shift = countLeadingZeros(digits) - 8u;
  return vec2u(digits << shift, exponent - shift);
}

// WGSL's quotient may be 2.5 ulp off. It serves as a guess, which the exact remainder corrects.
fn f32_div(a: f32, b: f32) -> f32 {
  let m = vec2u(f32_magnitude(a), f32_magnitude(b));
  let sign = bitcast<u32>(a) ^ bitcast<u32>(b);
  let x = f32_normalize(a);
  let y = f32_normalize(b);
  let guess = u32(f32(x.x) / f32(y.x) * 0x1p26f) - 64u;
  let rest = (x.x << 26u) - guess * y.x;
  let digits = (guess + rest / y.x) | min(rest % y.x, 1u);
  let quotient = f32_from_f64(f64_from_u64(vec2u(digits, 0u)) + vec2u(0u, (x.y - y.y - 26u) << 20u));
  let is_zero = (m.x == 0u) | (m.y == 0x7f800000u);
  let is_infinite = (m.x == 0x7f800000u) | (m.y == 0u);
  let is_nan = (is_zero & is_infinite) | (max(m.x, m.y) > 0x7f800000u);
  let bits = select(select(bitcast<u32>(quotient), 0u, is_zero), 0x7f800000u, is_infinite);
  return f32_with_sign(bitcast<f32>(select(bits, 0x7fc00000u, is_nan)), sign);
}

// A bf16 or an f16 is held as an f32.
fn bf16_from_f32(a: f32) -> f32 { return bitcast<f32>(widen_bf16(narrow_to_bf16(bitcast<u32>(a)))); }

fn f16_from_f32(a: f32) -> f32 { return bitcast<f32>(widen_f16(narrow_to_f16(bitcast<u32>(a)))); }

// Digits that an f32 lacks become its lowest, so that the number is rounded only once.
fn f16_from_f64(a: vec2u) -> f32 {
  let low = (a.x & 0xe0000000u) | (min(a.x & 0x1fffffffu, 1u) << 29u);
  return f16_from_f32(f32_from_f64(vec2u(low, a.y)));
}

// Finds `steps` binary digits of the root: one more than the result's type has.
fn f64_sqrt(a: vec2u, steps: u32) -> vec2u {
  if double_is_zero(a) | all(a == vec2u(0u, DOUBLE_INFINITY)) { return a; }
  if a.y >= DOUBLE_INFINITY { return DOUBLE_NAN; }
  let x = double_normalize(a);
  let exponent = x.exponent - 1023;
  var rest = u64_shift_right(x.digits, 6u - u32(exponent & 1));
  var root = vec2u();
  var digit = vec2u(0u, 1u << 24u);
  for (var step = 0u; step < steps; step++) {
    let trial = u64_shift_left(root, 1u) | digit;
    let fits = u64_less_equal(trial, rest);
    rest = u64_shift_left(select(rest, u64_sub(rest, trial), fits), 1u);
    root |= select(vec2u(), digit, fits);
    digit = u64_shift_right(digit, 1u);
  }
  let sticky = select(vec2u(), digit, any(rest != vec2u()));
  return double_round(0u, (exponent >> 1u) + 1023, u64_shift_left(root | sticky, 6u));
}

fn f64_fmod(a: vec2u, b: vec2u) -> vec2u {
  if !double_is_finite(a) | f64_is_nan(b) | double_is_zero(b) { return DOUBLE_NAN; }
  if u64_less(f64_abs(a), f64_abs(b)) { return a; }
  let x = double_normalize(a);
  let y = double_normalize(b);
  var rest = x.digits;
  for (var exponent = x.exponent; ; exponent--) {
    rest = select(rest, u64_sub(rest, y.digits), u64_less_equal(y.digits, rest));
    if exponent == y.exponent { break; }
    rest = u64_shift_left(rest, 1u);
  }
  return double_round(a.y, y.exponent, rest);
}

// WGSL's exp and log may be far off, and leave infinities and NaN to the device.
// Here exp(a) is 2^k * exp(r), by Taylor's series. The first 12 bits of log(2) times k are exact.
fn f32_exp(a: f32, zero: u32) -> f32 {
  let x = f32_with_sign(bitcast<f32>(min(f32_magnitude(a), bitcast<u32>(104f))), bitcast<u32>(a));
  let k = round(x * 1.442695);
  let r = f32_rounded(x - k * 0.693115234375, zero) - f32_rounded(k * 3.1946185e-5, zero);
  let series = 1.0 / 2 + r * (1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720 + r / 5040))));
  let near = 1.0 + f32_rounded(r + r * r * series, zero);
  let bits = bitcast<u32>(f32_from_f64(f64_from_f32(near) + vec2u(0u, u32(i32(k)) << 20u)));
  return bitcast<f32>(select(bits, 0x7fc00000u, f32_is_nan(a)));
}

fn f64_exp(a: vec2u) -> vec2u {
  if f64_is_nan(a) { return a; }
  if f32_magnitude(f32_from_f64(a)) > bitcast<u32>(750f) {
    return vec2u(0u, select(DOUBLE_INFINITY, 0u, i32(a.y) < 0));
  }
  let k = round(f32_from_f64(a) * 1.442695);
  let rest_of_log_2 = vec2u(0x8e7bcd5eu, 0x3f00bfbeu);
  let r = f64_sub(f64_sub(a, f64_from_f32(k * 0.693115234375)), f64_mul(f64_from_f32(k), rest_of_log_2));
  var series = vec2u();
  var coefficient = 1u; // 13! / n!
  for (var n = 13u; n > 1u; n--) {
    series = f64_mul(f64_add(series, f64_from_u64(vec2u(coefficient, 0u))), r);
    coefficient *= n;
  }
  let by_13_factorial = vec2u(0x13a86d09u, 0x3de61246u);
  let near = double_unpack(f64_add(f64_from_f32(1.0), f64_add(r, f64_mul(f64_mul(series, by_13_factorial), r))));
  return double_round(0u, near.exponent + i32(k), near.digits);
}

// With a = 2^k * (1 + f) and s = f / (2 + f), log(1 + f) is f - s * (f - 2 s^2 / 3 - 2 s^4 / 5 - ...).
fn f32_log(a: f32) -> f32 {
  let x = f32_normalize(a);
  let is_past_root_2 = x.x > 0xb504f3u;
  let k = f32(i32(x.y) - 127 + i32(is_past_root_2));
  let f = f32(i32(x.x << u32(!is_past_root_2)) - 0x1000000) * 0x1p-24f;
  let s = f / (2.0 + f);
  let z = s * s;
  let series = z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9))));
  var bits = bitcast<u32>(k * 0.69314718 + (f - s * (f - series)));
  bits = select(bits, 0x7fc00000u | bitcast<u32>(a), bitcast<u32>(a) > 0x7f800000u);
  bits = select(bits, 0x7f800000u, bitcast<u32>(a) == 0x7f800000u);
  return bitcast<f32>(select(bits, 0xff800000u, f32_magnitude(a) == 0u));
}

fn f64_log(a: vec2u) -> vec2u {
  if double_is_zero(a) { return f64_neg(vec2u(0u, DOUBLE_INFINITY)); }
  if a.y >= DOUBLE_INFINITY { return select(a, DOUBLE_NAN, i32(a.y) < 0); }
  let x = double_normalize(a);
  let is_past_root_2 = i32(x.digits.y > 0x5a827999u);
  let k = f64_from_f32(f32(x.exponent - 1023 + is_past_root_2));
  let f = f64_sub(double_round(0u, 1023 - is_past_root_2, x.digits), f64_from_f32(1.0));
  let s = f64_div(f, f64_add(f, f64_from_f32(2.0)));
  let z = f64_mul(s, s);
  var series = vec2u();
  for (var n = 21u; n > 1u; n -= 2u) { // Each n divides 14549535.
    series = f64_mul(f64_add(series, f64_from_u64(vec2u(14549535u / n, 0u))), z);
  }
  let two_by_14549535 = vec2u(0x97f63384u, 0x3e827323u);
  let log_2 = vec2u(0xfefa39efu, 0x3fe62e42u);
  return f64_add(f64_mul(k, log_2), f64_sub(f, f64_mul(s, f64_sub(f, f64_mul(series, two_by_14549535)))));
}

// Integer quotients round down, and are 0 for a divisor of 0.
fn u32_div(a: u32, b: u32) -> u32 { return select(a / b, 0u, b == 0u); }

fn i32_div(a: i32, b: i32) -> i32 {
  let negative = (a ^ b) < 0;
  let quotient = u32_div(u32(abs(a)) + select(0u, u32(abs(b)) - 1u, negative), u32(abs(b)));
  return i32(select(quotient, 0u - quotient, negative));
}

fn u64_div(a: vec2u, b: vec2u) -> vec2u {
  if all(b == vec2u()) | ((a.y | b.y) == 0u) { return vec2u(u32_div(a.x, b.x), 0u); }
  var rest = a;
  var quotient = vec2u();
  for (var shift = u64_leading_zeros(b) - u64_leading_zeros(a); shift >= 0; shift--) {
    let part = u64_shift_left(b, u32(shift));
    let fits = u64_less_equal(part, rest);
    rest = select(rest, u64_sub(rest, part), fits);
    quotient = u64_shift_left(quotient, 1u) | vec2u(u32(fits), 0u);
  }
  return quotient;
}

fn u64_leading_zeros(a: vec2u) -> i32 {
  return i32(countLeadingZeros(a.y) + select(0u, countLeadingZeros(a.x), a.y == 0u));
}

fn i64_div(a: vec2u, b: vec2u) -> vec2u {
  let negative = i32(a.y ^ b.y) < 0;
  let bias = select(vec2u(), u64_sub(i64_abs(b), vec2u(1u, 0u)), negative);
  let quotient = u64_div(u64_add(i64_abs(a), bias), i64_abs(b));
  return select(quotient, i64_neg(quotient), negative);
}

// A shift by the width or more, or by a negative count, leaves only the sign.
fn u64_left(a: vec2u, count: vec2u) -> vec2u {
  return select(vec2u(), u64_shift_left(a, count.x), u64_less(count, vec2u(64u, 0u)));
}

fn u64_right(a: vec2u, count: vec2u) -> vec2u {
  return select(vec2u(), u64_shift_right(a, count.x), u64_less(count, vec2u(64u, 0u)));
}

fn i64_right(a: vec2u, count: vec2u) -> vec2u {
  let sign = vec2u(u32(i32(a.y) >> 31u));
  return u64_right(a ^ sign, count) ^ sign;
}
