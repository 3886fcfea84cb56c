// Between the bits of 8- and 16-bit numbers and those of 32-bit ones. WGSL's own conversions leave
// rounding, subnormals, infinities and NaN to the device.

fn widen_u8(bits: u32) -> u32 { return bits; }
fn widen_u16(bits: u32) -> u32 { return bits; }
fn widen_i8(bits: u32) -> u32 { return u32(extractBits(i32(bits), 0u, 8u)); }
fn widen_i16(bits: u32) -> u32 { return u32(extractBits(i32(bits), 0u, 16u)); }
fn widen_bf16(bits: u32) -> u32 { return bits << 16u; }

fn widen_f16(bits: u32) -> u32 {
  if NATIVE_HALVES { return bitcast<u32>(unpack2x16float(bits).x); }
  let magnitude = (bits & 0x7fffu) << 13u;
  let normal = bitcast<f32>(magnitude + 0x38000000u);
  // The second is a subnormal's value, and is the lesser only for those.
  let finite = bitcast<u32>(min(normal, fma(normal, 2.0, -0x1p-14f)));
  return select(finite, magnitude | 0x7f800000u, magnitude >= 0x0f800000u) | ((bits & 0x8000u) << 16u);
}

// Drops `count` bits. Ties round to even.
fn round_off(bits: u32, count: u32) -> u32 {
  return (bits + (1u << (count - 1u)) - 1u + ((bits >> count) & 1u)) >> count;
}

fn narrow_to_bf16(bits: u32) -> u32 {
  return select(round_off(bits, 16u), (bits >> 16u) | 0x40u, (bits & 0x7fffffffu) > 0x7f800000u);
}

fn narrow_to_f16(bits: u32) -> u32 {
  let magnitude = bits & 0x7fffffffu;
  var narrow = min(round_off(magnitude - 0x38000000u, 13u), 0x7c00u);
  if magnitude > 0x7f800000u { narrow = 0x7e00u; }
  if magnitude < 0x38800000u { narrow = u32(round(bitcast<f32>(magnitude) * 0x1p24f)); }
  return narrow | ((bits >> 16u) & 0x8000u);
}
