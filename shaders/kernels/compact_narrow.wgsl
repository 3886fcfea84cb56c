// Writes the kept elements of 8 or 16 bits in order. Storing one takes two atomics, so a tile packs its own in
// workgroup memory and stores whole words.

#choose "tile/prefix"
#choose "tile/flags"

var<workgroup> packed: array<atomic<u32>, TILE / TO_A_WORD + 1u>;

// The kept elements of the thread's word `w`, from bit 0 on.
fn kept_of(w: u32) -> u32 {
  var bits = 0u;
  for (var k = 0u; k < TO_A_WORD; k++) { // unroll
    let row = (w + 1u) * TO_A_WORD - 1u - k;
    bits = select(bits, (bits << BITS) | elements[row][0], (kept & (1u << row)) != 0u);
  }
  return bits;
}

// Stores each word that vector `v` completes. Returns the place of the next, and what the vector has of it.
fn pack_vector(v: u32) -> vec2u {
  var at = ranks[v] * BITS;
  var pending = 0u;
  for (var w = 0u; w < VECTOR_WORDS; w++) { // unroll
    let bits = kept_of(v * VECTOR_WORDS + w);
    let next = at + kept_among(v * VECTOR + w * TO_A_WORD, TO_A_WORD) * BITS;
    let completes = (next ^ at) >= 32u;
    pending |= bits << at;
    if completes { atomicStore(&packed[at >> 5u], pending); }
    pending = select(pending, (bits >> 1u) >> ~at, completes);
    at = next;
  }
  return vec2u(at >> 5u, pending);
}

fn before_prefix(tile: u32, own: Scanned) {
  var rests = array<vec2u, VECTORS>();
  for (var v = 0u; v < VECTORS; v++) { // unroll
    rests[v] = pack_vector(v);
  }
  if thread == 0u { atomicStore(&packed[own.total / TO_A_WORD], 0u); } // Nobody completes it.
  workgroupBarrier();
  for (var v = 0u; v < VECTORS; v++) { // unroll
    atomicOr(&packed[rests[v].x], rests[v].y);
  }
}

// A word's worth of elements, from bit `shift` of word `w` on.
fn packed_from(w: u32, shift: u32) -> array<array<u32, 1>, TO_A_WORD> {
  let bits = (atomicLoad(&packed[w]) >> shift) | ((atomicLoad(&packed[w + 1u]) << 1u) << ~shift);
  var word = array<array<u32, 1>, TO_A_WORD>();
  for (var k = 0u; k < TO_A_WORD; k++) { // unroll
    word[k][0] = bits >> (k * BITS);
  }
  return word;
}

// The elements at both ends may share their words with other tiles'.
fn store_packed(begin: u32, end: u32) {
  let count = max(begin, end) - begin;
  let head = min((0u - begin) % TO_A_WORD, count);
  let whole = (count - head) / TO_A_WORD;
  for (var w = thread; w < whole; w += THREADS) {
    output_write_vector(begin + head + w * TO_A_WORD, packed_from(w, head * BITS));
  }
  let rank = select(thread + whole * TO_A_WORD, thread, thread < head);
  if rank < count { output_store(begin + rank, atomicLoad(&packed[rank / TO_A_WORD]) >> (rank * BITS)); }
}

fn run(tile: u32) {
  let placed = scan_tile_in_sequence(tile);
  if !IS_SERIAL { before_prefix(tile, placed.own); } // The others have called it.
  if (tile + 1u == work.groups) & (thread == 0u) { output_count_store(0u, placed.tile.total); }
  workgroupBarrier();
  store_packed(placed.tile.before, min(placed.tile.total, params.output_length));
}
