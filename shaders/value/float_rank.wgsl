// A float's rank is an unsigned number that rises with it and keeps all its bits: -infinity has rank 0, -0 is below +0,
// and NaNs of both signs are at the top. An f32 and its rank are the high words, and the low ones do not matter.

fn negative_nans(is_f64: bool) -> vec2u { return select(vec2u(0u, 0x7fffffu), vec2u(~0u, 0xfffffu), is_f64); }

// The sign bit, and all the others too if it is set.
fn sign_mask(high: u32) -> vec2u { return vec2u(u32(i32(high) >> 31u)) | vec2u(0u, 0x80000000u); }

fn float_rank(bits: vec2u, is_f64: bool) -> vec2u {
  let rising = bits ^ sign_mask(bits.y);
  let nans = negative_nans(is_f64);
  return rising - nans - vec2u(0u, u32(rising.x < nans.x));
}

fn float_of_rank(rank: vec2u, is_f64: bool) -> vec2u {
  let nans = negative_nans(is_f64);
  let rising = rank + nans + vec2u(0u, u32(rank.x > ~nans.x));
  return rising ^ sign_mask(~rising.y);
}
