// A tile's prefix in a single pass: decoupled look-back (Merrill and Garland, 2016) with decoupled
// fallback (Smith, Levien and Owens, 2025). Needs `scan_tile`, `initial`, WINDOW, FOLD_STEP, MAX_SPINS,
// MAY_ROUND and the zeroed atomic port `status`, with one element for each tile.
//
// A tile publishes its aggregate, and later its inclusive prefix. No fence orders two words across
// workgroups, so each 16 bits of a value carry their own flag. The two values have separate words,
// so a writer that stops half-way hides nothing. Whoever writes a word writes the same bits.

#include "tile/placed.wgsl"
#include "tile/silence.wgsl"

const IS_SERIAL = true;
const READY = 0x10000u;

// What is known of a tile. The first two are also the halves of its status.
const AGGREGATE = 0u;
const INCLUSIVE = 1u;
const SILENT = 2u;

fn publish(tile: u32, kind: u32, value: Sum) {
  let words = sum_pack(value);
  for (var w = 0u; w < SUM_WORDS; w++) { // unroll
    let first = (kind * SUM_WORDS + w) * 2u;
    status_store_word(tile, first, (words[w] & 0xffffu) | READY);
    status_store_word(tile, first + 1u, (words[w] >> 16u) | READY);
  }
}

struct Report { value: Sum, kind: u32 }

alias Status = array<u32, STATUS_SIZE>;

fn decode(words: Status, kind: u32) -> Report {
  var value = array<u32, SUM_WORDS>();
  var flags = READY;
  for (var w = 0u; w < SUM_WORDS; w++) { // unroll
    let low = words[(kind * SUM_WORDS + w) * 2u];
    let high = words[(kind * SUM_WORDS + w) * 2u + 1u];
    value[w] = (low & 0xffffu) | (high << 16u);
    flags &= low & high;
  }
  return Report(sum_unpack(value), select(kind, SILENT, flags == 0u));
}

fn report_of(words: Status) -> Report {
  let inclusive = decode(words, INCLUSIVE);
  if inclusive.kind != SILENT { return inclusive; }
  return decode(words, AGGREGATE);
}

// Atomics load single words, and a thread that loaded a whole status would make a request for each. So
// neighbouring threads first load neighbouring words of the window, and most tiles need no more.
var<workgroup> first_look: array<array<u32, STATUS_SIZE + 1u>, WINDOW>; // Gaps spare the banks.

fn take_first_look(first: i32) {
  var words = array<u32, LOOKS>();
  for (var i = 0u; i < LOOKS; i++) { // unroll
    let at = i * THREADS + thread;
    if at < WINDOW * STATUS_SIZE { words[i] = status_load_word(u32(max(first + i32(at / STATUS_SIZE), 0)), at % STATUS_SIZE); }
  }
  for (var i = 0u; i < LOOKS; i++) { // unroll
    let at = i * THREADS + thread;
    if at < WINDOW * STATUS_SIZE { first_look[at / STATUS_SIZE][at % STATUS_SIZE] = words[i]; }
  }
  workgroupBarrier();
}

fn poll(tile: i32) -> Report {
  if tile < 0 { return Report(initial(), INCLUSIVE); }
  var words = Status();
  for (var w = 0u; w < STATUS_SIZE; w++) { // unroll
    words[w] = first_look[thread][w];
  }
  var report = report_of(words);
  for (var spin = 0u; (report.kind == SILENT) & (spin < MAX_SPINS); spin++) {
    for (var w = 0u; w < STATUS_SIZE; w++) { // unroll
      words[w] = status_load_word(u32(tile), w);
    }
    report = report_of(words);
  }
  // Words that are missing make no value, and a user's `combine` may loop on what it is given.
  if report.kind == SILENT { report.value = empty_sum(); }
  return report;
}

// One thread folds these while all others wait. Nested, FOLD_STEP of them share a check of bounds.
var<workgroup> reported: array<array<Sum, FOLD_STEP>, WINDOW / FOLD_STEP>;
// Of the window's last report that is no aggregate: four times its place, plus its kind.
var<workgroup> last_stop: atomic<u32>;
var<workgroup> verdict: u32;
var<workgroup> prefix: Sum;

// Verdicts on a window. Any other is a silent tile.
const NO_INCLUSIVE = 0xffffffffu;
const FOLDED = 0xfffffffeu;
const FOLDED_EARLIER = 0xfffffffdu; // Nearer windows remain.

var<private> windows_back = 1u;
var<private> has_prefix = false; // `prefix` covers all tiles before the current window.

// Folds left to right from the window's last inclusive prefix. That prefix was folded the same
// way, so floats get the same bits wherever the fold starts. A compiler may regroup a chain of float
// operations, but gains nothing by it if each result is stored.
fn fold_window(first: i32) -> u32 {
  let stop = atomicExchange(&last_stop, AGGREGATE);
  let place = stop / 4u;
  if stop % 4u == SILENT { return u32(first + i32(place)); }
  if (stop == AGGREGATE) & !has_prefix { return NO_INCLUSIVE; }

  var sum = reported[place / FOLD_STEP][place % FOLD_STEP];
  if stop == AGGREGATE { sum = join(prefix, sum); }
  for (var i = 0u; i < FOLD_STEP; i++) { // unroll unless COSTLY
    let value = reported[place / FOLD_STEP][i];
    if i > place % FOLD_STEP { sum = join(sum, value); }
    if MAY_ROUND { reported[place / FOLD_STEP][i] = sum; }
  }
  for (var step = place / FOLD_STEP + 1u; step < WINDOW / FOLD_STEP; step++) {
    for (var i = 0u; i < FOLD_STEP; i++) { // unroll unless COSTLY
      sum = join(sum, reported[step][i]);
      if MAY_ROUND { reported[step][i] = sum; }
    }
  }
  prefix = sum;
  return select(FOLDED, FOLDED_EARLIER, windows_back > 1u);
}

// Walks back by windows to an inclusive prefix, then forward again. Returns FOLDED with `prefix`
// set, or a silent tile; the next call resumes there.
fn look_back(tile: u32) -> u32 {
  var result = NO_INCLUSIVE;
  loop {
    let first = i32(tile) - i32(windows_back * WINDOW);
    take_first_look(first);
    if thread < WINDOW {
      let report = poll(first + i32(thread));
      reported[thread / FOLD_STEP][thread % FOLD_STEP] = report.value;
      if report.kind != AGGREGATE { atomicMax(&last_stop, thread * 4u + report.kind); }
    }
    workgroupBarrier();
    if thread == 0u { verdict = fold_window(first); }
    result = workgroupUniformLoad(&verdict);
    if result == NO_INCLUSIVE {
      windows_back++;
    } else if result == FOLDED_EARLIER {
      windows_back--;
      has_prefix = true;
    } else {
      break;
    }
  }
  return result;
}

// A silent predecessor is scanned in its place, and then the tile again. The very same code does
// both, so that no compiler can round an aggregate differently from its owner.
fn scan_tile_in_sequence(tile: u32) -> Placed {
  var subject = tile;
  var result = NO_INCLUSIVE;
  var scanned = Scanned();
  if thread == 0u { atomicStore(&last_stop, AGGREGATE); } // `scan_tile` has a barrier.
  loop {
    scanned = scan_tile(subject);
    if result != FOLDED {
      if (thread == 0u) & ((subject != tile) | !silenced(tile)) {
        publish(subject, AGGREGATE, scanned.total);
      }
      // The look-back must see this aggregate, or it could ask for it forever.
      if subject != tile { storageBarrier(); } else { before_prefix(tile, scanned); }
      result = look_back(tile);
    }
    if result == FOLDED && subject == tile { break; }
    subject = select(result, tile, result == FOLDED);
  }
  let placed = placed_after(prefix, scanned);
  if (thread == 0u) & !silenced(tile) { publish(tile, INCLUSIVE, placed.tile.total); }
  return placed;
}
