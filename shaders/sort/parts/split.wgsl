// Sorts a tile's tokens by their digit, stably on any device: a counting sort on four bits at a
// time, in which every thread takes neighbouring tokens and has counters of its own, as in Merrill
// and Grimshaw's radix sort (2011). Its cost does not depend on the keys.

#choose "sort/token"

fn stage_tokens() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[position(i)], item_token(i));
  }
}

// Takes the tokens in `staging` by position, and leaves them by slot, after a barrier.
fn sort_tokens_exactly() {
  workgroupBarrier();
  var shift = 0u;
  loop {
    split(shift);
    shift += 4u;
    if shift >= afresh(RADIX_BITS) { break; } // FXC is slow to unroll this.
  }
}

// Eight rows of THREADS words hold 16-bit counters: digits 0 to 7 low, and 8 to 15 high.
fn counter_index(digit: u32) -> u32 { return (digit & 7u) * THREADS + thread; }
fn counter_shift(digit: u32) -> u32 { return (digit & 8u) * 2u; }

// So many threads scan nine words each, since an odd stride has no bank conflicts. The last of them
// reads up to eight words past the rows.
const SCANNERS = (8u * THREADS + 8u) / 9u;
const_assert SCANNERS * 9u <= COUNTER_WORDS;

fn clear_counters() {
  for (var row = 0u; row < 8u; row++) { // unroll
    atomicStore(&staging[row * THREADS + thread], 0u);
  }
  if thread < 8u { atomicStore(&staging[8u * THREADS + thread], 0u); }
}

fn scan_counters() {
  var earlier = array<u32, 9>();
  var sum = 0u;
  if thread < SCANNERS {
    for (var i = 0u; i < 9u; i++) { // unroll
      earlier[i] = sum;
      sum += atomicLoad(&staging[thread * 9u + i]);
    }
  }
  let scanned = workgroup_scan(sum);
  let before = scanned.before + (scanned.total << 16u); // High digits follow all low ones.
  if thread < SCANNERS {
    for (var i = 0u; i < 9u; i++) { // unroll
      atomicStore(&staging[thread * 9u + i], before + earlier[i]);
    }
  }
}

// Sorts the tokens in `staging` by four bits of their digit.
fn split(shift: u32) {
  forget_addresses();
  var held = array<u32, ITEMS>();
  var places = array<u32, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll unless SELDOM_SPLITS
    held[i] = atomicLoad(&staging[thread * ITEMS + i]);
  }
  workgroupBarrier();
  clear_counters();
  // A thread that has only padding leaves it where it is.
  let has_keys = thread * ITEMS < tile_count;
  for (var i = 0u; i < ITEMS; i++) { // unroll unless SELDOM_SPLITS
    places[i] = thread * ITEMS + i;
  }
  if has_keys {
    for (var i = 0u; i < ITEMS; i++) { // unroll unless SELDOM_SPLITS
      let digit = token_digit(held[i]) >> shift;
      let counters = atomicAdd(&staging[counter_index(digit)], 1u << counter_shift(digit));
      places[i] = (counters >> counter_shift(digit)) & 0xffffu;
    }
  }
  workgroupBarrier();
  scan_counters();
  workgroupBarrier();
  if has_keys {
    for (var i = 0u; i < ITEMS; i++) { // unroll unless SELDOM_SPLITS
      let digit = token_digit(held[i]) >> afresh(shift);
      places[i] += (atomicLoad(&staging[counter_index(digit)]) >> counter_shift(digit)) & 0xffffu;
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll unless SELDOM_SPLITS
    atomicStore(&staging[places[i]], held[i]);
  }
  workgroupBarrier();
}

// Finds the first slots of the thread's digit and of the next, by two bisections at once.
fn find_bucket() -> Bucket {
  if thread >= RADIX { return Bucket(); }
  var first = vec2u();
  for (var half = 1u << firstLeadingBit(TILE); half != 0u; half /= 2u) {
    let probe = min(first + half, vec2u(TILE));
    let digits = vec2u(token_digit(atomicLoad(&staging[probe.x - 1u])),
                       token_digit(atomicLoad(&staging[probe.y - 1u])));
    first = select(first, probe, digits < vec2u(thread, thread + 1u));
  }
  return Bucket(first.x, first.y - first.x);
}
