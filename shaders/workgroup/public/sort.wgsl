// A thread holds ITEMS neighbouring keys. The planner declares `OuterKey`, with `outer_pack` and `outer_unpack`.

#include "merge/parts/sort.wgsl"
#include "value/key.wgsl"

alias Words = array<u32, KEY_SIZE>; // Low word first.

fn goes_before(a: Words, b: Words) -> bool {
  const HIGH = KEY_SIZE - 1u;
  return (a[HIGH] < b[HIGH]) | ((a[HIGH] == b[HIGH]) & (a[0] < b[0]));
}

fn field_of(key: OuterKey, is_counted: bool) -> Words {
  var field = Words();
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    choose_bits(32u * w, 32u);
    field[w] = select(~0u, digit_of(key_unpack(outer_pack(key))), is_counted);
  }
  return field;
}

struct public_Sorted { keys: array<OuterKey, ITEMS>, indices: array<u32, ITEMS> }

// Moves word `w` of the given keys to where their fields have gone.
fn follow(given: array<OuterKey, ITEMS>, w: u32) -> array<u32, ITEMS> {
  var words = array<u32, ITEMS>();
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    staged[word_of(blocked(k))] = outer_pack(given[k])[w];
  }
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    words[k] = staged[word_of(origins[k])];
  }
  return words;
}

fn public_sort(given: array<OuterKey, ITEMS>, count: u32) -> public_Sorted {
  thread &= THREADS - 1u; // This tells a compiler that every thread has its keys.
  // Positions past the count have the greatest field, so a stable sort leaves them where they are.
  for (var k = 0u; k < ITEMS; k++) { // unroll
    keys[k] = field_of(given[k], blocked(k) < count);
  }
  sort_own_keys(TILE);
  for (var threads = 1u; threads < THREADS; threads *= 2u) { merge_runs(threads, TILE); }

  var words = array<array<u32, KEY_WORDS>, ITEMS>();
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    var moved = array<u32, ITEMS>();
    if !WHOLE_INTEGERS { moved = follow(given, w); }
    for (var k = 0u; k < ITEMS; k++) { // unroll
      // Such a key is its field with some bits flipped, and need not move.
      let own = key_word(ordered(Key(keys[k][w % KEY_SIZE])), w);
      words[k][w] = select(moved[k], select(outer_pack(given[k])[w], own, blocked(k) < count), WHOLE_INTEGERS);
    }
  }
  var result = public_Sorted(given, origins);
  for (var k = 0u; k < ITEMS; k++) { // unroll
    result.keys[k] = outer_unpack(words[k]);
  }
  return result;
}
