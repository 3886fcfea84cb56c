// The least or the greatest of 32-bit numbers. A slot holds the best merit, as value/extremes.wgsl defines it.

fn begin() {}
fn end() {}

// Most values are no better than what is there, and a load costs less than an atomic.
fn join_slots(slot: u32, bin: u32, merit: u32) {
  if merit > atomicLoad(&cached[slot]) { atomicMax(&cached[slot], merit); }
}

// Ports have only unsigned atomics. An exchange fails when another has improved the bin.
fn write_back(bin: u32, merit: u32) {
  var old = output_load(bin);
  while merit > value_unpack(array(old)) { old = output_replace(bin, old, value_pack(merit)[0]); }
}

fn deposit(bin: u32, merit: Value) {
  let slot = slot_of(bin);
  if slot < SLOTS { join_slots(slot, bin, merit); } else { write_back(bin, merit); }
}
