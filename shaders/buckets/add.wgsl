// Adds the terms of buckets/split_values.wgsl to `sums`. Workgroup memory holds two limbs of each of a
// bucket's bins, the lower without a sign. A term that does not fit those goes straight to the buffer.

#include "scatter/parts/survey.wgsl"
#include "buckets/parts/walk.wgsl"
#include "scatter/parts/exact_adds.wgsl"

const BINS = SLOTS / 2u;
const LEFT_OUT = 2u;
const_assert VECTOR == 4u;

var<workgroup> lows: array<atomic<u32>, BINS>;
var<workgroup> highs: array<atomic<u32>, BINS>;
var<private> first_bin: u32;

fn add_through_cache(address: u32, word: u32) -> u32 { return sums_add(address, word); }

struct Vector { bins: vec2u, terms: vec4u }

fn load_vector(first: u32) -> Vector {
  let bins = samples_read_vector(first / 2u);
  let terms = terms_read_vector(first);
  return Vector(vec2u(bins[0][0], bins[1][0]), vec4u(terms[0][0], terms[1][0], terms[2][0], terms[3][0]));
}

// Returns the carry out of the upper limb, or LEFT_OUT.
fn add_term(bin: u32, term: u32, is_own: bool) -> u32 {
  let place = (term >> 23u) % 256u - survey[LEAST_EXPONENT];
  let fits = is_own & (place < 32u);
  let number = i32((term & 0x7fffffu) | 0x800000u) * select(0, (bitcast<i32>(term) >> 31u) | 1, fits);
  let low = bitcast<u32>(number) << place;
  let high = bitcast<u32>((number >> 1u) >> ~place) + u32(atomicAdd(&lows[bin], low) + low < low);
  let carry = carry_of(atomicAdd(&highs[bin], high), high);
  return select(carry, LEFT_OUT, is_own & !fits);
}

fn visit_vector(vector: Vector, own: u32) {
  var bins = (vector.bins.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(BINS - 1u);
  var terms = vector.terms;
  var results = vec4u();
  for (var i = 0u; i < VECTOR; i++) { // unroll
    results[i] = add_term(bins[i], terms[i], (own >> i) % 2u != 0u);
  }
  // One copy of the slow path takes the four in turn.
  while (results.x | results.y | results.z | results.w) != 0u {
    if results.x == LEFT_OUT {
      deposit(first_bin + bins.x, terms.x);
    } else {
      add_digits(first_bin + bins.x, Digits(survey[LOW_LIMB] + 2u, results.x, 0u), false);
    }
    results = vec4u(results.yzw, 0u);
    bins = bins.yzwx;
    terms = terms.yzwx;
  }
}

// All additions are in flight before any carry is known.
fn write_limbs() {
  let limb = survey[LOW_LIMB];
  var words = array<vec2u, BINS_PER_THREAD>();
  var olds = array<vec2u, BINS_PER_THREAD>();
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    let bin = i * THREADS + thread;
    words[i] = vec2u(atomicLoad(&lows[bin]), atomicLoad(&highs[bin]));
    if any(words[i] != vec2u()) {
      olds[i] = vec2u(sums_add(limb_address(limb, first_bin + bin), words[i].x),
                      sums_add(limb_address(limb + 1u, first_bin + bin), words[i].y + (words[i].x >> 31u)));
      used |= 3u << limb;
    }
  }
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    let sign = words[i].x >> 31u;
    let high_carry = carry_of(words[i].y, sign) + carry_of(olds[i].y, words[i].y + sign);
    add_digits(first_bin + i * THREADS + thread, Digits(limb + 1u, carry_of(olds[i].x, words[i].x), high_carry), false);
  }
}

fn run(group: u32) {
  if survey[BY_BUCKETS] == 0u { return; }
  let share = find_share(group);
  if share.groups == 0u { return; }
  first_bin = share.bucket << params.bucket_bits;
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    atomicStore(&lows[i * THREADS + thread], 0u);
    atomicStore(&highs[i * THREADS + thread], 0u);
  }
  begin_sums(survey[SHIFT]);
  walk_bucket(share);
  write_limbs();
  end();
}
