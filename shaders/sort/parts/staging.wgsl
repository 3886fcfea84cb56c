// The workgroup memory that a sort's keys pass through. In turn it holds counters, tokens, and each
// word of the keys and values. A workgroup scan runs only while it holds counters, and uses its end.

#include "workgroup/scan_steps.wgsl"

var<workgroup> staging: array<atomic<u32>, STAGING_WORDS>;

const COUNTER_WORDS = STAGING_WORDS - SCAN_SLOTS;

fn scan_slot_store(index: u32, sum: u32) { atomicStore(&staging[COUNTER_WORDS + index], sum); }
fn scan_slot_load(index: u32) -> u32 { return atomicLoad(&staging[COUNTER_WORDS + index]); }

// For each of the thread's keys, its index once they are sorted, or a step towards that.
var<private> ranks: array<u32, ITEMS>;
