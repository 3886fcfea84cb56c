// Batcher's bitonic network on the tokens in `staging`. A *step* orders the pairs whose places differ
// in one bit, and *level* k sorts blocks of 2^k tokens in k steps. A thread takes tokens whose places
// differ in ITEM_BITS neighbouring bits, and so makes that many steps in its registers.
//
// Every pair is put in rising order, so the padding after `filled` places never moves.

#choose "sort/network/token"

fn order(low: u32, high: u32) {
  let a = tokens[low];
  let b = tokens[high];
  tokens[low] = lesser(a, b);
  tokens[high] = greater(a, b);
}

// Orders each token that lacks `bit` with the one whose item differs by `mask`.
fn order_pairs(bit: u32, mask: u32) {
  for (var pair = 0u; pair < PAIRS; pair++) { // unroll
    let low = pair + (pair & ~(bit - 1u));
    order(low, low ^ mask);
  }
}

// The steps of the items' lowest `count` bits.
fn steps(count: u32) {
  for (var turn = 0u; turn < ITEM_BITS; turn++) { // unroll
    if ITEM_BITS - turn <= count { order_pairs(PAIRS >> turn, PAIRS >> turn); }
  }
}

// A level's first step pairs the tokens of two sorted blocks from the middle outwards.
fn level_in_registers(level: u32) {
  order_pairs(1u << (level - 1u), (1u << level) - 1u);
  steps(level - 1u);
}

var<private> slots: array<u32, ITEMS>; // Where the thread's tokens are from.

// Doubles the `known` slots, with one instruction for each.
fn add_slots(known: u32, difference: u32) {
  for (var i = 0u; i < PAIRS; i++) { // unroll
    if i < known { slots[known + i] = (slots[i] ^ difference) % TILE; }
  }
}

// Takes tokens whose places differ from bit `shift` up. With `mirrors`, the upper half of them have
// the lower bits inverted. Returns false, and takes none, if their whole block is padding.
fn take(shift: u32, mirrors: bool) -> bool {
  let low_bits = (1u << shift) - 1u;
  let block = (thread & ~low_bits) * ITEMS;
  if block >= filled { return false; }
  slots[0] = slot(block | (thread & low_bits));
  for (var bit = 0u; bit < ITEM_BITS; bit++) { // unroll
    let is_mirrored = mirrors & (bit == ITEM_BITS - 1u);
    add_slots(1u << bit, slot((1u << (shift + bit)) | select(0u, low_bits, is_mirrored)));
  }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = staging[slots[i]];
  }
  return true;
}

fn put_back() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    staging[slots[i]] = tokens[i];
  }
}

// Sorts each block of 2^bits tokens, which must rise and then fall, or be a rotation of that.
fn sort_bitonic(bits: u32) {
  var left = bits;
  for (; left > ITEM_BITS; left -= ITEM_BITS) {
    if take(left - ITEM_BITS, false) {
      steps(ITEM_BITS);
      put_back();
    }
    workgroupBarrier();
  }
  if take(0u, false) {
    steps(left);
    put_back();
  }
  workgroupBarrier();
}

// Sorts each block of 2^levels tokens.
fn sort_blocks(levels: u32) {
  if take(0u, false) {
    for (var level = 0u; level < ITEM_BITS; level++) { // unroll
      if level < levels { level_in_registers(level + 1u); }
    }
    put_back();
  }
  workgroupBarrier();
  for (var shift = 1u; shift + ITEM_BITS <= levels; shift++) {
    if take(shift, true) {
      level_in_registers(ITEM_BITS);
      put_back();
    }
    workgroupBarrier();
    sort_bitonic(shift);
  }
}
