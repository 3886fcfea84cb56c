// The end of a sample sort, or of a hybrid sort's shortcut: each workgroup sorts a *pack*, the keys that
// belong in one stretch of the output, and writes it there.

#choose "sort/pack"
#include "sort/finish/rank.wgsl"

struct Pack {
  count: u32, // Zero if the workgroup has nothing to sort.
  least: Key, // Bounds on its keys' `sort_field`.
  greatest: Key,
}

fn reload_sources() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    sources[i] = afresh(sources[i]);
  }
  load_sources();
}

fn run(group: u32) {
  prepare_stretch();
  let pack = find_pack(group);
  if pack.count == 0u { return; }
  load_sources();
  if HAS_VALUES_OUT & IN_PLACE { load_values(0u); }
  if IN_PLACE { storageBarrier(); }
  let ties = rank_by_tokens(stretch_low_words(pack.least, pack.greatest));

  // Unless IN_PLACE, keys are read again from the cache, and need no registers while tokens are ranked. Values
  // move before ties are broken, so that their sources and the tokens need none then.
  let moves_keys = HAS_KEYS_OUT | ties.exist;
  if moves_keys & !IN_PLACE { reload_sources(); }
  if HAS_VALUES_OUT & !IN_PLACE { load_values(0u); }
  if moves_keys { move_keys_to_slots(); }
  if HAS_VALUES_OUT { values = move_to_slots(values); }
  break_ties(ties);

  // A key's rank is near its slot, so neighbouring threads write near each other.
  forget_addresses();
#if HAS_KEYS_OUT
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if has_slot(i) { keys_out_write(tile_first + ranks[i], key_pack(keys[i])); }
  }
#endif
  for (var w = 0u; w < VALUES_OUT_WORDS; w++) { // unroll
    if w != 0u {
      load_values(w);
      values = move_to_slots(values);
    }
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if has_slot(i) { values_out_store_word(tile_first + ranks[i], w, values[i]); }
    }
  }
}
