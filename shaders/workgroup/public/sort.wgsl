// A thread holds ITEMS neighbouring keys. The planner declares `OuterKey`, with `outer_pack` and `outer_unpack`,
// and `run_network(has_origins)`, the exchanges that sort a thread's own keys. WHOLE says that all bits count.
//
// Positions past the count get the greatest field, so a stable sort leaves them where they are.

#choose "workgroup/public/merge"
#include "value/float_rank.wgsl"
#include "value/key.wgsl"

alias Words = array<u32, KEY_SIZE>; // Low word first.
alias OuterKeys = array<OuterKey, ITEMS>;

fn goes_before(a: Words, b: Words) -> bool {
  const HIGH = KEY_SIZE - 1u;
  return (a[HIGH] < b[HIGH]) | ((a[HIGH] == b[HIGH]) & (a[0] < b[0]));
}

// Origins break ties, so any network is stable.
fn exchange(low: u32, high: u32, has_origins: bool) {
  var swaps = has_origins & (origins[high] < origins[low]);
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    swaps = (keys[high][w] < keys[low][w]) | ((keys[high][w] == keys[low][w]) & swaps);
  }
  swap_if(low, high, swaps);
}

fn sort_fields(has_origins: bool) {
  run_network(has_origins);
  for (var threads = 1u; threads < THREADS; threads *= 2u) {
    let places = merge_whole_runs(threads);
    if has_origins { origins = follow_keys(origins, places); }
  }
}

// An integer's sign, and the direction.
fn flipped_bits() -> Key { return ordered(Key()) ^ unflipped(Key()); }
fn key_of_halves(bits: vec2u) -> Key { return with_key_word(Key(bits.x), KEY_WORDS - 1u, bits.y); }

// A field that has all of a whole key's bits, so that the key need not be moved. It tells equal floats apart.
fn whole_field(key: Key) -> Key {
  return select(key, key_of_halves(float_rank(vec2u(key), KEY_WORDS == 2u)), IS_FLOAT) ^ flipped_bits();
}

fn key_of_field(field: Key) -> Key {
  let rising = field ^ flipped_bits();
  return select(rising, key_of_halves(float_of_rank(vec2u(rising), KEY_WORDS == 2u)), IS_FLOAT);
}

fn keys_of_fields(given: OuterKeys, count: u32) -> OuterKeys {
  var sorted = OuterKeys();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    var field = Key();
    for (var w = 0u; w < KEY_SIZE; w++) { // unroll
      field = with_key_word(field, w, keys[k][w]);
    }
    let key = select(key_unpack(outer_pack(given[k])), key_of_field(field), blocked(k) < count);
    sorted[k] = outer_unpack(key_pack(key));
  }
  return sorted;
}

fn keys_of_origins(given: OuterKeys) -> OuterKeys {
  var moved = array<array<u32, KEY_WORDS>, ITEMS>();
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    var words = array<u32, ITEMS>();
    for (var k = 0u; k < ITEMS; k++) { // unroll
      words[k] = outer_pack(given[k])[w];
    }
    words = follow_keys(words, origins);
    for (var k = 0u; k < ITEMS; k++) { // unroll
      moved[k][w] = words[k];
    }
  }
  var sorted = OuterKeys();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    sorted[k] = outer_unpack(moved[k]);
  }
  return sorted;
}

struct public_Sorted { keys: OuterKeys, indices: array<u32, ITEMS> }

fn public_sort(given: OuterKeys, count: u32) -> public_Sorted {
  for (var k = 0u; k < ITEMS; k++) { // unroll
    for (var w = 0u; w < KEY_SIZE; w++) { // unroll
      choose_bits(32u * w, 32u);
      keys[k][w] = select(~0u, digit_of(key_unpack(outer_pack(given[k]))), blocked(k) < count);
    }
    origins[k] = blocked(k);
  }
  sort_fields(true);
  if WHOLE & !IS_FLOAT { return public_Sorted(keys_of_fields(given, count), origins); }
  return public_Sorted(keys_of_origins(given), origins);
}

fn public_sort_keys(given: OuterKeys, count: u32) -> OuterKeys {
  if !WHOLE { return public_sort(given, count).keys; }
  for (var k = 0u; k < ITEMS; k++) { // unroll
    for (var w = 0u; w < KEY_SIZE; w++) { // unroll
      keys[k][w] = select(~0u, key_word(whole_field(key_unpack(outer_pack(given[k]))), w), blocked(k) < count);
    }
  }
  sort_fields(false);
  return keys_of_fields(given, count);
}
