// Orders each group of `indices` by random keys, in place. One counting pass on the keys' top bits
// leaves about one key in each bin, and then each key counts the smaller ones in its bin.
//
// Keys are 32 random bits. Ties go by position under the group's random mask, so a tied pair takes
// either order with equal chance.

#include "workgroup/scan.wgsl"
#include "value/permutation.wgsl"

// By Chernoff's bound a group is larger with a chance below 10^-30. Its last members would then
// stay in index order.
const CAPACITY = 2048u;
const_assert ITEMS * THREADS == CAPACITY && MEAN_GROUP <= 1536u;

// Counters for the keys' top 11 bits, then the keys' other bits with their positions, then the
// members. A padding word after every 32 counters keeps their scan off each other's banks.
var<workgroup> staging: array<atomic<u32>, CAPACITY + CAPACITY / 32u + 1u>;

var<private> begin: u32;
var<private> size: u32;
var<private> keys: array<u32, ITEMS>;
var<private> ranks: array<u32, ITEMS>;
var<private> starts: array<u32, ITEMS>;
var<private> lengths: array<u32, ITEMS>; // Of each key's bin; zero if it is no member's.

fn counter(bin: u32) -> u32 { return bin + bin / 32u; }

// A thread holds runs of 4 positions, aligned in the whole array as blocks of draws are. Those
// before the group wrap around.
fn block(row: u32) -> u32 { return begin / 4u + row * THREADS + thread; }
fn position(item: u32) -> u32 { return block(item / 4u) * 4u + item % 4u - begin; }

fn count_bins() {
  for (var row = 0u; row < ROWS; row++) { // unroll
    if block(row) * 4u < begin + size {
      let words = draws(ORDER_DRAWS, block(row));
      for (var i = 0u; i < 4u; i++) { // unroll
        let item = row * 4u + i;
        keys[item] = words[i];
        ranks[item] = atomicAdd(&staging[counter(words[i] >> 21u)], u32(position(item) < size));
      }
    }
  }
  workgroupBarrier();
}

fn scan_bins() {
  var earlier = array<u32, ITEMS>();
  var sum = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    earlier[i] = sum;
    sum += atomicLoad(&staging[counter(thread * ITEMS) + i]);
  }
  // A counter becomes its bin's length above its start.
  let before = workgroup_scan(sum).before;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let end = select(earlier[(i + 1u) % ITEMS], sum, i + 1u == ITEMS);
    atomicStore(&staging[counter(thread * ITEMS) + i], ((end - earlier[i]) << 16u) + before + earlier[i]);
  }
  workgroupBarrier();
}

// Returns the length of the thread's longest bin.
fn place_keys(mask: u32) -> u32 {
  var longest = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let bin = select(0u, atomicLoad(&staging[counter(keys[i] >> 21u)]), position(i) < size);
    starts[i] = bin & 0xffffu;
    lengths[i] = bin >> 16u;
    longest = max(longest, lengths[i]);
    keys[i] = (keys[i] << 11u) | ((position(i) ^ mask) % CAPACITY);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[select(starts[i] + ranks[i], CAPACITY, lengths[i] == 0u)], keys[i]);
    ranks[i] = select(starts[i], CAPACITY, lengths[i] == 0u);
  }
  workgroupBarrier();
  return longest;
}

fn run(group: u32) {
  begin = offsets_load(group);
  size = min(offsets_load(group + 1u) - begin, CAPACITY - 3u);
  let mask = masks_load(group);
  var members = array<u32, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    members[i] = indices_load(min(begin + select(0u, position(i), position(i) < size), work.count - 1u));
    atomicStore(&staging[counter(thread * ITEMS) + i], 0u);
  }
  workgroupBarrier();
  count_bins();
  scan_bins();
  let longest = place_keys(mask);

  for (var step = 0u; step < longest; step++) {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let in_bin = step < lengths[i];
      ranks[i] += u32(in_bin & (atomicLoad(&staging[select(0u, starts[i] + step, in_bin)]) < keys[i]));
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[ranks[i]], members[i]);
  }
  workgroupBarrier();
  storageBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let at = i * THREADS + thread;
    if at < size { indices_store(begin + at, atomicLoad(&staging[at])); }
  }
}
