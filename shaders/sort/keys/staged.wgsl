// Keys pass through `staging` word by word, so that neighbouring threads write neighbours.
//
// Each file of this folder defines:
//
//     take_tokens()            takes what it needs of the sorted tokens in `staging`
//     stage_keys()             the work that needs no destinations; STAGES_KEYS says if there is any
//     store_keys()             sets `destinations` and writes the keys; needs a barrier before it
//     write_key(index, key)    writes one key, for a repair

#choose "sort/payload"
#include "sort/parts/scatter.wgsl"

const STAGES_KEYS = true;

// Taking each digit from the staged key again frees the tokens' registers. Tiles must be full for
// that: padding repeats a key, but has the greatest digit.
const HOLDS_TOKENS = PAYLOAD_NEEDS_TOKENS || !FULL_TILES;

fn take_tokens() {
  if HOLDS_TOKENS { hold_tokens(); } else { skip_tokens(); }
  workgroupBarrier();
}

// Leaves each key's last word in `staging`. An earlier one goes back to a register of its slot, so
// that a key is stored whole.
fn stage_keys() {
  for (var w = 0u; w < KEYS_IN_WORDS; w++) { // unroll
    if w != 0u {
      workgroupBarrier();
      for (var i = 0u; i < ITEMS; i++) { // unroll
        keys[i] = with_key_word(keys[i], 0u, staged(i));
      }
      workgroupBarrier();
    }
    for (var i = 0u; i < ITEMS; i++) { // unroll
      stage(i, key_pack(keys[i])[w]);
    }
  }
}

// WRITTEN_BITS takes the digit off an index that sort/token/packed.wgsl wrote.
fn write_key(index: u32, key: Key) { keys_out_write(index, key_pack(key & Key(WRITTEN_BITS))); }

fn find_destination(item: u32, key: Key) {
  destinations[item] = destination(select(digit_of(key), token_digit(tokens[item]), HOLDS_TOKENS), slot(item));
}

#if KEYS_SHARE_WORDS
#include "sort/parts/narrow_stores.wgsl"
#else
fn store_keys() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let key = with_key_word(keys[i], KEYS_IN_WORDS - 1u, staged(i));
    find_destination(i, key);
    if has_slot(i) { write_key(destinations[i], key); }
  }
}
#endif
