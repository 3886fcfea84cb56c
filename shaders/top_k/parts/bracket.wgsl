// Radix selection. A *bracket* is a range of scores that holds the k-th best. Each pass counts the
// keys in BINS equal parts of it, and goes on with the part that holds the k-th. It is done when
// that part is a single score or key, or when all keys up to its end fit in `params.room`. For the
// n-th element, k is n + 1.

#include "top_k/parts/batch.wgsl"
#include "top_k/parts/scores.wgsl"
#include "workgroup/scan.wgsl"

const BINS = THREADS * BINS_PER_THREAD;
const TILE = THREADS * BATCH;

struct Bracket {
  low: Key,
  high: Key,
  is_done: u32,
  // These are set once it is done.
  bin: u32,    // Which part of the last bracket it is.
  better: u32, // Keys below `low`.
  within: u32,
}

var<workgroup> chosen: Bracket;
// The keys below the bracket, and then those in each bin.
var<workgroup> counters: array<atomic<u32>, BINS + 1u>;

fn open_bracket(low: Key, high: Key) -> Bracket { return Bracket(low, high, 0u, 0u, 0u, 0u); }

fn bin_shift(span: Key) -> u32 { return max(bit_width(span), BIN_BITS) - BIN_BITS; }

// Padding makes up a row of fewer than k keys.
fn padded_length(row: Row) -> u32 { return max(row.length, params.k); }

fn count_keys(row: Row, begin: u32, end: u32, bracket: Bracket) {
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    atomicStore(&counters[i * THREADS + thread], 0u);
  }
  if thread == 0u { atomicStore(&counters[BINS], 0u); }
  workgroupBarrier();
  let span = minus(bracket.high, bracket.low);
  let shift = bin_shift(span);
  var below = 0u;
  // Atomics on one address take turns, so a thread adds a streak of keys in one bin at once.
  var bin = 0u;
  var streak = 0u;
  for (var tile = begin; tile < end; tile += TILE) {
    let scores = load_batch(row, tile + thread * VECTOR, THREADS * VECTOR);
    for (var i = 0u; i < BATCH; i++) { // unroll
      below += u32(precedes(scores[i], bracket.low));
      let offset = minus(scores[i], bracket.low);
      if !precedes(span, offset) {
        let next = shifted_down(offset, shift);
        if next != bin {
          atomicAdd(&counters[bin + 1u], streak);
          streak = 0u;
        }
        bin = next;
        streak++;
      }
    }
  }
  if streak != 0u { atomicAdd(&counters[bin + 1u], streak); }
  if below != 0u { atomicAdd(&counters[0], below); }
  workgroupBarrier();
}

// Leaves in `counters[b]` the number of keys before bin b.
fn accumulate() {
  let first = thread * BINS_PER_THREAD + 1u;
  var sums = array<u32, BINS_PER_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    sum += atomicLoad(&counters[first + i]);
    sums[i] = sum;
  }
  let before = workgroup_scan(sum).before + atomicLoad(&counters[0]);
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    atomicStore(&counters[first + i], before + sums[i]);
  }
  workgroupBarrier();
}

fn bracket_of_bin(bracket: Bracket, bin: u32, before: u32, through: u32) -> Bracket {
  let span = minus(bracket.high, bracket.low);
  let shift = bin_shift(span);
  let last = minus(shifted_up(bin + 1u, shift), as_score(1u));
  return Bracket(plus(bracket.low, shifted_up(bin, shift)),
                 plus(bracket.low, select(last, span, precedes(span, last))),
                 u32((shift == 0u) | (through - before == 1u) | (through <= params.room)),
                 bin, before, through - before);
}

// From the counts of a whole row. Only a guessed bracket can turn out not to hold the k-th.
fn narrowed(row: Row, bracket: Bracket) -> Bracket {
  let k = first_rank(row) + params.k;
  accumulate();
  var bin = BINS;
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    let at = i * THREADS + thread;
    if (atomicLoad(&counters[at]) < k) & (k <= atomicLoad(&counters[at + 1u])) { bin = at; }
  }
  if bin != BINS {
    chosen = bracket_of_bin(bracket, bin, atomicLoad(&counters[bin]), atomicLoad(&counters[bin + 1u]));
  }
  if thread == 0u {
    if k <= atomicLoad(&counters[0]) {
      chosen = open_bracket(Key(), minus(bracket.low, as_score(1u)));
    } else if k > atomicLoad(&counters[BINS]) {
      chosen = open_bracket(plus(bracket.high, as_score(1u)), worst_score());
    }
  }
  return workgroupUniformLoad(&chosen);
}
