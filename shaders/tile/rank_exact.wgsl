// Ranking that is stable on any device: a counting sort on four bits at a time, in which every
// thread takes a block of neighbouring tokens and has counters of its own, as in Merrill and
// Grimshaw's radix sort (2011). Its cost does not depend on the keys.

#include "workgroup/scan.wgsl"
#include "tile/radix_tile.wgsl"

fn stage_tokens() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[position(i)], make_token(i));
  }
}

// Takes the tokens in `staging` by position, and leaves them by slot, after a barrier.
fn sort_tokens_exactly() {
  workgroupBarrier();
  var shift = 0u;
  loop {
    split(shift);
    shift += 4u;
    if shift >= RADIX_BITS { break; }
  }
}

// Eight rows of THREADS words hold 16-bit counters: digits 0 to 7 low, and 8 to 15 high. A ninth,
// of zeros, gives the scan an odd stride and so no bank conflicts.
fn counter_index(digit: u32) -> u32 { return (digit & 7u) * THREADS + thread; }
fn counter_shift(digit: u32) -> u32 { return (digit & 8u) * 2u; }

fn scan_counters() {
  var earlier = array<u32, 9>();
  var sum = 0u;
  for (var i = 0u; i < 9u; i++) { // unroll
    earlier[i] = sum;
    sum += atomicLoad(&staging[thread * 9u + i]);
  }
  let scanned = workgroup_scan(sum);
  let before = scanned.before + (scanned.total << 16u); // High digits follow all low ones.
  for (var i = 0u; i < 9u; i++) { // unroll
    atomicStore(&staging[thread * 9u + i], before + earlier[i]);
  }
}

// Sorts the tokens in `staging` by four bits of their digit.
fn split(shift: u32) {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = atomicLoad(&staging[thread * ITEMS + i]);
  }
  workgroupBarrier();
  for (var row = 0u; row < 9u; row++) { // unroll
    atomicStore(&staging[row * THREADS + thread], 0u);
  }
  // A block of padding stays where it is.
  let has_keys = thread * ITEMS < tile_count;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] = thread * ITEMS + i;
  }
  if has_keys {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let digit = token_digit(tokens[i]) >> shift;
      let counters = atomicAdd(&staging[counter_index(digit)], 1u << counter_shift(digit));
      ranks[i] = (counters >> counter_shift(digit)) & 0xffffu;
    }
  }
  workgroupBarrier();
  scan_counters();
  workgroupBarrier();
  if has_keys {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let digit = token_digit(tokens[i]) >> shift;
      ranks[i] += (atomicLoad(&staging[counter_index(digit)]) >> counter_shift(digit)) & 0xffffu;
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[ranks[i]], tokens[i]);
  }
  workgroupBarrier();
}

// The first slot whose digit is at least `digit`, by bisection.
fn first_slot(digit: u32) -> u32 {
  var count = 0u;
  for (var half = 1u << firstLeadingBit(TILE); half != 0u; half /= 2u) {
    let token = atomicLoad(&staging[min(count + half, TILE) - 1u]);
    if (count + half <= TILE) & (token_digit(token) < digit) { count += half; }
  }
  return count;
}

fn find_digit_run() -> DigitRun {
  if thread >= RADIX { return DigitRun(); }
  let start = first_slot(thread);
  return DigitRun(start, first_slot(thread + 1u) - start);
}
