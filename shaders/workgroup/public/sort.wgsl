// A thread holds GIVEN neighbouring keys, before and after. Meanwhile it holds ITEMS, an odd number, of their
// sort fields. The planner declares `OuterKey`, with `outer_pack` and `outer_unpack`.

#include "merge/parts/sort.wgsl"
#include "value/key.wgsl"

alias Words = array<u32, KEY_SIZE>; // Low word first.

fn goes_before(a: Words, b: Words) -> bool {
  const HIGH = KEY_SIZE - 1u;
  return (a[HIGH] < b[HIGH]) | ((a[HIGH] == b[HIGH]) & (a[0] < b[0]));
}

fn field_of(key: OuterKey) -> Words {
  var field = Words();
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    choose_bits(32u * w, 32u);
    field[w] = digit_of(key_unpack(outer_pack(key)));
  }
  return field;
}

// Where a position is staged: ITEMS places for each thread's keys, which keeps threads on different banks.
fn place_of(position: u32) -> u32 { return position + position / GIVEN * (ITEMS - GIVEN); }

struct public_Sorted { keys: array<OuterKey, GIVEN>, indices: array<u32, GIVEN> }

fn public_sort(given: array<OuterKey, GIVEN>, count: u32) -> public_Sorted {
  let first = thread * GIVEN;
  let length = min(count, THREADS * GIVEN);
  workgroupBarrier(); // Threads may still be reading an earlier call's keys.
  for (var i = 0u; i < GIVEN; i++) { // unroll
    stage(blocked(i), field_of(given[i]));
  }
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    keys[k] = staged_key(min(place_of(blocked(k)), TILE - 1u));
  }
  sort_own_keys(length);
  for (var threads = 1u; threads < THREADS; threads *= 2u) { merge_runs(threads, length); }

  var result = public_Sorted();
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    if blocked(k) < length { staged[place_of(blocked(k))] = origins[k]; }
  }
  workgroupBarrier();
  for (var i = 0u; i < GIVEN; i++) { // unroll
    result.indices[i] = select(first + i, staged[blocked(i)], first + i < length);
  }
  // Fields hold only the keys' order, so the keys themselves follow, a word at a time.
  var words = array<array<u32, KEY_WORDS>, GIVEN>();
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    workgroupBarrier();
    for (var i = 0u; i < GIVEN; i++) { // unroll
      staged[blocked(i)] = outer_pack(given[i])[w];
    }
    workgroupBarrier();
    for (var i = 0u; i < GIVEN; i++) { // unroll
      words[i][w] = staged[place_of(result.indices[i])];
    }
  }
  for (var i = 0u; i < GIVEN; i++) { // unroll
    result.keys[i] = outer_unpack(words[i]);
  }
  return result;
}
