// A thread holds ITEMS neighbouring keys, before and after. The planner declares `OuterKey`, with
// `outer_pack` and `outer_unpack`.

#include "sort/network/bitonic.wgsl"

struct public_Sorted { keys: array<OuterKey, ITEMS>, indices: array<u32, ITEMS> }

fn public_sort(given: array<OuterKey, ITEMS>, count: u32) -> public_Sorted {
  filled = count;
  workgroupBarrier(); // Threads may still be reading an earlier call's keys.
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let at = thread * ITEMS + i;
    staging[slot(at)] = choose(token_of(key_unpack(outer_pack(given[i])), at), last_token(), at >= count);
  }
  workgroupBarrier();
  sort_blocks(TILE_BITS);

  var indices = array<u32, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let at = thread * ITEMS + i;
    indices[i] = select(at, low_word(staging[slot(at)]) % TILE, at < count);
  }
  // Tokens hold only the keys' order, so the keys themselves follow, a word at a time.
  var words = array<array<u32, KEY_WORDS>, ITEMS>();
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    workgroupBarrier();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      staging[slot(thread * ITEMS + i)] = token_of_word(outer_pack(given[i])[w]);
    }
    workgroupBarrier();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i][w] = low_word(staging[slot(indices[i])]);
    }
  }
  var result = public_Sorted(given, indices);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    result.keys[i] = outer_unpack(words[i]);
  }
  return result;
}
