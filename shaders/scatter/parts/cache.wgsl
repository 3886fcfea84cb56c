// Words of workgroup memory that stand in for words of a buffer, so that a crowded address costs few
// atomics there. The first address to want a slot keeps it, and one that is wanted often is wanted
// early. Each has `params.copies` slots, which keep threads apart. A slot starts at zero.

var<workgroup> owners: array<atomic<u32>, SLOTS>; // An address plus one, or zero.
var<workgroup> cached: array<atomic<u32>, SLOTS>;

fn clear_cache() {
  for (var slot = thread; slot < SLOTS; slot += THREADS) {
    atomicStore(&owners[slot], 0u);
    atomicStore(&cached[slot], 0u);
  }
}

// SLOTS if another address has it. Neighbours get different slots, and so do strides.
fn slot_of(address: u32) -> u32 {
  let slot = ((address + (address >> 12u)) * params.copies + (thread & (params.copies - 1u))) % SLOTS;
  var owner = atomicLoad(&owners[slot]);
  if owner == 0u {
    _ = atomicCompareExchangeWeak(&owners[slot], 0u, address + 1u);
    owner = atomicLoad(&owners[slot]);
  }
  return select(SLOTS, slot, owner == address + 1u);
}
