// Orders each group of `indices` by random keys, in place. One counting pass on the keys' top bits
// leaves about one key in each bin, and then each key counts the smaller ones in its bin.
//
// A key has 31 random bits. Ties go by position under a random mask, so a tied pair takes either
// order with equal chance.

#include "workgroup/scan.wgsl"
#include "value/permutation.wgsl"

// Twice the largest mean. By Chernoff's bound a group is larger with a chance below 10^-150.
const CAPACITY = ROWS * THREADS * 4u;
const_assert CAPACITY == 2048u;
const BINS = 1024u;

var<workgroup> bin_starts: array<atomic<u32>, BINS + 1u>;
var<workgroup> staging: array<u32, CAPACITY>;
var<workgroup> tie_mask: u32;

var<private> begin: u32;
var<private> end: u32;

// A thread holds runs of 4 positions, aligned in the whole array as blocks of draws are.
fn position(row: u32, i: u32) -> u32 { return (begin / 4u + row * THREADS + thread) * 4u + i; }
fn is_member(row: u32, i: u32) -> bool { return position(row, i) - begin < end - begin; }

fn scan_bins() {
  var earlier = array<u32, BINS_A_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < BINS_A_THREAD; i++) { // unroll
    earlier[i] = sum;
    sum += atomicLoad(&bin_starts[thread * BINS_A_THREAD + i]);
  }
  let scanned = workgroup_scan(sum);
  for (var i = 0u; i < BINS_A_THREAD; i++) { // unroll
    atomicStore(&bin_starts[thread * BINS_A_THREAD + i], scanned.before + earlier[i]);
  }
  if thread == 0u { atomicStore(&bin_starts[BINS], scanned.total); }
}

fn sort_key(draw: u32, at: u32) -> u32 { return (draw << 11u) | (((at - begin) ^ tie_mask) % CAPACITY); }
fn bin_of(draw: u32) -> u32 { return draw >> 22u; }

fn run(group: u32) {
  begin = offsets_load(group);
  end = min(offsets_load(group + 1u), begin + CAPACITY - 3u);
  for (var i = 0u; i < BINS_A_THREAD; i++) { // unroll
    atomicStore(&bin_starts[i * THREADS + thread], 0u);
  }
  if thread == THREADS - 1u { tie_mask = draws(TIE_DRAWS, group).x; }
  workgroupBarrier();

  var members = array<vec4u, ROWS>();
  var keys = array<vec4u, ROWS>();
  var ranks = array<vec4u, ROWS>();
  for (var row = 0u; row < ROWS; row++) { // unroll
    if (position(row, 0u) < end) & (begin < end) {
      for (var i = 0u; i < 4u; i++) { // unroll
        members[row][i] = indices_load(clamp(position(row, i), begin, end - 1u));
      }
      keys[row] = draws(ORDER_DRAWS, position(row, 0u) / 4u);
      for (var i = 0u; i < 4u; i++) { // unroll
        ranks[row][i] = atomicAdd(&bin_starts[bin_of(keys[row][i])], u32(is_member(row, i)));
      }
    }
  }
  workgroupBarrier();
  scan_bins();
  workgroupBarrier();

  var starts = array<vec4u, ROWS>();
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < 4u; i++) { // unroll
      if is_member(row, i) {
        starts[row][i] = atomicLoad(&bin_starts[bin_of(keys[row][i])]);
        staging[starts[row][i] + ranks[row][i]] = sort_key(keys[row][i], position(row, i));
      }
    }
  }
  workgroupBarrier();
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < 4u; i++) { // unroll
      if is_member(row, i) {
        let key = sort_key(keys[row][i], position(row, i));
        let bin_end = atomicLoad(&bin_starts[bin_of(keys[row][i]) + 1u]);
        var rank = starts[row][i];
        for (var at = rank; at < bin_end; at++) { rank += u32(staging[at] < key); }
        ranks[row][i] = rank;
      }
    }
  }
  workgroupBarrier();
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < 4u; i++) { // unroll
      if is_member(row, i) { staging[ranks[row][i]] = members[row][i]; }
    }
  }
  workgroupBarrier();
  storageBarrier();
  for (var at = thread; begin + at < end; at += THREADS) { indices_store(begin + at, staging[at]); }
}
