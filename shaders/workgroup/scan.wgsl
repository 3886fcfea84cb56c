// The workgroup scan, with memory of its own.

#include "workgroup/scan_steps.wgsl"

var<workgroup> scan_slots: array<Sum, SCAN_SLOTS>;

fn scan_slot_store(index: u32, sum: Sum) { scan_slots[index] = sum; }
fn scan_slot_load(index: u32) -> Sum { return scan_slots[index]; }
