// The k best of each tile of a row, best first, for a small k. A team of threads holds a tile in
// registers, and finds *delegates*: the best keys of at least 2 k parts of it. The k-th best delegate
// is a limit that few more than k keys meet, and those are ranked by counting.

#include "top_k/parts/rows.wgsl"

const TEAMS = THREADS / TEAM;
const TILE = TEAM * ITEMS;
const DELEGATES = TEAM / FOLD;
const LIST_STRIDE = LIST + 1u; // Keeps teams on different banks.

var<workgroup> lists: array<Entry, TEAMS * LIST_STRIDE>;
var<workgroup> lengths: array<atomic<u32>, TEAMS>;

var<private> member: u32;
var<private> list: u32; // Where the team's starts. Its last slot holds the limit.

fn entry_at(row: Row, place: u32) -> Entry { return Entry(ordered(key_at(row, place)), place); }

// Each stretch of DELEGATES keys is shuffled, so that no period in the keys gives few delegates the best.
fn place_in_tile(item: u32) -> u32 {
  let shuffle = (scrambled(item + 1u) * (member / DELEGATES + 1u)) >> 16u;
  return item * TEAM + (member ^ (shuffle % DELEGATES));
}

// LIST is a multiple of STEP, and so is `length` if it `is_round`.
fn rank_in_list(entry: Entry, length: u32, is_round: bool) -> u32 {
  var rank = 0u;
  for (var first = 0u; first < length; first += STEP) {
    for (var i = 0u; i < STEP; i++) { // unroll
      rank += u32((is_round | (first + i < length)) & beats(lists[list + first + i], entry));
    }
  }
  return rank;
}

// Ranking costs the square of the number ranked, so each delegate stands for FOLD threads.
fn find_limit(own: Entry) -> Entry {
  lists[list + member] = own;
  workgroupBarrier();
  var best = own;
  if member < DELEGATES {
    for (var i = 0u; i < FOLD; i++) { // unroll
      best = best_of(best, lists[list + member + i * DELEGATES]);
    }
    lists[list + member] = best;
  }
  workgroupBarrier();
  if member < DELEGATES {
    if rank_in_list(best, DELEGATES, true) == params.k - 1u { lists[list + LIST] = best; }
  }
  workgroupBarrier();
  return lists[list + LIST];
}

fn put_entry(row: Row, tile: u32, entry: Entry, rank: u32) {
  if rank < results_in(row.index) {
    put(tile * params.k + rank, key_at(row, entry.place), column_at(row, entry.place));
  }
}

// For when the best keys lie with so few threads that more meet the limit than the list holds.
fn rank_without_list(row: Row, tile: u32, first: u32, limit: Entry) {
  for (var place = first + member; place < first + TILE; place += TEAM) {
    let entry = entry_at(row, place);
    if beats(limit, entry) { continue; }
    var rank = 0u;
    for (var i = 0u; i < TILE; i++) { rank += u32(beats(entry_at(row, first + i), entry)); }
    put_entry(row, tile, entry, rank);
  }
}

fn run(group: u32) {
  let team = thread / TEAM;
  member = thread % TEAM;
  list = team * LIST_STRIDE;
  let tile = min(group * TEAMS + team, work.count - 1u);
  let row = row_at(tile / params.tiles);
  let first = tile % params.tiles * TILE;

  var entries = array<Entry, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    entries[i] = entry_at(row, first + place_in_tile(i));
  }
  var best = entries[0];
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if precedes(entries[i].score, best.score) { best = entries[i]; }
  }
  if member == 0u { atomicStore(&lengths[team], 0u); }
  let limit = find_limit(best);

  var count = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    count += u32(!beats(limit, entries[i]));
  }
  var slot = 0u;
  if count != 0u { slot = atomicAdd(&lengths[team], count); }
  if slot + count <= LIST {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if !beats(limit, entries[i]) {
        lists[list + slot] = entries[i];
        slot++;
      }
    }
  }
  workgroupBarrier();

  let length = atomicLoad(&lengths[team]);
  if group * TEAMS + team >= work.count { return; }
  if length > LIST {
    rank_without_list(row, tile, first, limit);
    return;
  }
  for (var i = member; i < length; i += TEAM) {
    put_entry(row, tile, lists[list + i], rank_in_list(lists[list + i], length, false));
  }
}
