// The least or the greatest of 32-bit numbers. A slot holds the best merit. No two numbers have the
// same, so the order does not matter: -0 is less than +0, and all NaNs become one, which is the best.

const WORST_BITS = select(0u, ALL, OP_MIN);

fn merit_of(bits: u32) -> u32 {
  let flip = select(select(0u, SIGN, SIGNED || FLOAT), ALL, FLOAT & (bits >= SIGN));
  return select(bits ^ flip ^ WORST_BITS, ALL, is_not_a_number(bits));
}

fn with_merit(merit: u32) -> u32 {
  let rising = merit ^ WORST_BITS;
  let flip = select(select(0u, SIGN, SIGNED || FLOAT), ALL, FLOAT & (rising < SIGN));
  return select(rising ^ flip, 0x7fc00000u, FLOAT & (merit == ALL));
}

fn begin() {}
fn end() {}

// Most values are no better than what is there, and a load costs less than an atomic.
fn join_slots(slot: u32, bin: u32, merit: u32) {
  if merit > atomicLoad(&cached[slot]) { atomicMax(&cached[slot], merit); }
}

// Ports have only unsigned atomics. An exchange fails when another has improved the bin.
fn write_back(bin: u32, merit: u32) {
  var old = output_load(bin);
  while merit > merit_of(old) { old = output_replace(bin, old, with_merit(merit)); }
}

fn deposit(bin: u32, value: Value) {
  let slot = slot_of(bin);
  if slot < SLOTS { join_slots(slot, bin, merit_of(value)); } else { write_back(bin, merit_of(value)); }
}
