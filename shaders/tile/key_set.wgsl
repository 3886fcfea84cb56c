// The set of a sort's keys, as long as they are few. Each workgroup collects its own, and adds them
// to a row of `status`. Both are hash tables in which zero is a free slot, so the key zero always
// counts as a member.

#include "value/key.wgsl"

const SET_SLOTS = 256u;
const SET_PROBES = 8u;
const MOST_MEMBERS = 128u;

var<workgroup> members: array<atomic<u32>, SET_SLOTS>;
var<workgroup> member_count: atomic<u32>; // MOST_MEMBERS or more after an overflow.

fn home_slot(key: u32) -> u32 { return (key * 0x9e3779b1u) >> 24u; }

// Needs a barrier before the visit.
fn clear_set() {
  if thread < SET_SLOTS { atomicStore(&members[thread], 0u); }
  if thread == 0u { atomicStore(&member_count, 0u); }
}

fn member_for(words: array<u32, 1>) -> u32 { return sort_field(words[0]) >> params.begin_bit; }

// These three are for tile/visit.wgsl.
fn is_looking() -> bool { return atomicLoad(&member_count) < MOST_MEMBERS; }

fn glance(words: array<u32, 1>) -> bool {
  return atomicLoad(&members[home_slot(member_for(words))]) == member_for(words);
}

// The greater key takes a slot, and the other moves on (Amble and Knuth, 1974).
fn inspect(words: array<u32, 1>, index: u32) {
  let key = member_for(words);
  var moving = key;
  for (var probe = 0u; (probe < SET_PROBES) & is_looking(); probe++) {
    let at = (home_slot(key) + probe) % SET_SLOTS;
    var held = atomicLoad(&members[at]);
    if held < moving { held = atomicMax(&members[at], moving); }
    if held == moving { return; }
    if held == 0u {
      atomicAdd(&member_count, 1u);
      return;
    }
    moving = min(moving, held);
  }
  atomicStore(&member_count, MOST_MEMBERS);
}

// Needs a barrier after the visit. The word after the row becomes nonzero if the keys are too many.
fn publish_set(first: u32) {
  if thread >= SET_SLOTS { return; }
  var moving = atomicLoad(&members[thread]);
  if !is_looking() {
    if thread == 0u { status_store(first + SET_SLOTS, 1u); }
    return;
  }
  let home = home_slot(moving);
  for (var probe = 0u; (probe < SET_PROBES) & (moving != 0u); probe++) {
    let held = status_max(first + (home + probe) % SET_SLOTS, moving);
    moving = select(min(moving, held), 0u, held == moving);
  }
  if moving != 0u { status_store(first + SET_SLOTS, 1u); }
}
