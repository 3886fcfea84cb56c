// A thread holds ITEMS neighbouring keys. The planner declares `OuterKey`, with `outer_pack` and `outer_unpack`,
// and `run_network()`, the exchanges that sort a thread's own keys.

#choose "workgroup/public/merge"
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

// Origins break ties, so any network is stable.
fn exchange(low: u32, high: u32) {
  let two = array(keys[low], keys[high]);
  let places = vec2u(origins[low], origins[high]);
  var swaps = places.y < places.x;
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    swaps = (two[1][w] < two[0][w]) | ((two[1][w] == two[0][w]) & swaps);
  }
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    keys[low][w] = select(two[0][w], two[1][w], swaps);
    keys[high][w] = select(two[1][w], two[0][w], swaps);
  }
  origins[low] = select(places.x, places.y, swaps);
  origins[high] = select(places.y, places.x, swaps);
}

// Word `w` of the sorted keys. A field has only a key's order, but that of a whole integer is the key with some
// bits flipped, and saves moving it.
fn sorted_words(given: array<OuterKey, ITEMS>, count: u32, w: u32) -> array<u32, ITEMS> {
  var words = array<u32, ITEMS>();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    let from_field = key_word(ordered(Key(keys[k][w % KEY_SIZE])), w);
    words[k] = select(outer_pack(given[k])[w], from_field, WHOLE_INTEGERS & (blocked(k) < count));
  }
  if !WHOLE_INTEGERS { words = follow_keys(words, origins); }
  return words;
}

struct public_Sorted { keys: array<OuterKey, ITEMS>, indices: array<u32, ITEMS> }

fn public_sort(given: array<OuterKey, ITEMS>, count: u32) -> public_Sorted {
  thread &= THREADS - 1u; // This lets a compiler see that a constant count covers every thread.
  // Positions past the count have the greatest field, so a stable sort leaves them where they are.
  for (var k = 0u; k < ITEMS; k++) { // unroll
    keys[k] = field_of(given[k], blocked(k) < count);
    origins[k] = blocked(k);
  }
  run_network();
  for (var threads = 1u; threads < THREADS; threads *= 2u) { merge_whole_runs(threads); }

  var words = array<array<u32, KEY_WORDS>, ITEMS>();
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    let sorted = sorted_words(given, count, w);
    for (var k = 0u; k < ITEMS; k++) { // unroll
      words[k][w] = sorted[k];
    }
  }
  var result = public_Sorted(array<OuterKey, ITEMS>(), origins);
  for (var k = 0u; k < ITEMS; k++) { // unroll
    result.keys[k] = outer_unpack(words[k]);
  }
  return result;
}
