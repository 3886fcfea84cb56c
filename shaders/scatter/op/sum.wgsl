// Sums of 32-bit integers.

fn begin() {}
fn end() {}
fn join_slots(slot: u32, bin: u32, word: u32) { atomicAdd(&cached[slot], word); }
fn write_back(bin: u32, word: u32) { output_add(bin, word); }

fn deposit(bin: u32, value: Value) {
  let slot = slot_of(bin);
  if slot < SLOTS { join_slots(slot, bin, value); } else { write_back(bin, value); }
}
