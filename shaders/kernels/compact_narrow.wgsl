// Writes the kept elements of 8 or 16 bits in order. Storing one takes two atomics, so a tile packs its own in
// workgroup memory and stores whole words.

#choose "tile/prefix"
#choose "tile/flags"

const BITS = 32u / TO_A_WORD;

// The kept elements start in the second word, and one more follows them.
const PACKED_WORDS = TILE / TO_A_WORD + 2u;
var<workgroup> packed: array<atomic<u32>, PACKED_WORDS>;

fn pack_vector(v: u32) {
  var at = 32u + ranks[v] * BITS;
  var pending = 0u;
  for (var w = 0u; w < VECTOR_WORDS; w++) { // unroll
    let first = v * VECTOR + w * TO_A_WORD;
    var bits = 0u;
    for (var k = 0u; k < TO_A_WORD; k++) { // unroll
      let row = first + TO_A_WORD - 1u - k;
      bits = select(bits, (bits << BITS) | elements[row][0], (kept & (1u << row)) != 0u);
    }
    let next = at + kept_among(first, TO_A_WORD) * BITS;
    pending |= bits << (at % 32u);
    if next / 32u != at / 32u {
      atomicOr(&packed[at / 32u], pending);
      pending = (bits >> 1u) >> (31u - at % 32u);
    }
    at = next;
  }
  if pending != 0u { atomicOr(&packed[at / 32u], pending); }
}

// The first and last words may be shared with other tiles.
fn store_words(begin: u32, end: u32) {
  let lead = begin % TO_A_WORD * BITS;
  for (var w = thread; (begin / TO_A_WORD + w) * TO_A_WORD < end; w += THREADS) {
    let first = (begin / TO_A_WORD + w) * TO_A_WORD;
    let bits = ((atomicLoad(&packed[w]) >> 1u) >> (31u - lead)) | (atomicLoad(&packed[w + 1u]) << lead);
    if (first >= begin) & (first + TO_A_WORD <= end) {
      var word = array<array<u32, 1>, TO_A_WORD>();
      for (var k = 0u; k < TO_A_WORD; k++) { // unroll
        word[k][0] = bits >> (k * BITS);
      }
      output_write_vector(first, word);
    } else {
      for (var i = max(first, begin); i < min(first + TO_A_WORD, end); i++) {
        output_store(i, bits >> ((i - first) * BITS));
      }
    }
  }
}

fn before_prefix(tile: u32, own: Scanned) {
  for (var v = 0u; v < VECTORS; v++) { // unroll
    pack_vector(v);
  }
}

fn run(tile: u32) {
  for (var w = thread; w < PACKED_WORDS; w += THREADS) { atomicStore(&packed[w], 0u); }
  let placed = scan_tile_in_sequence(tile); // `scan_tile` has a barrier.
  if !IS_SERIAL { before_prefix(tile, placed.own); } // The others have called it.
  if (tile + 1u == work.groups) & (thread == 0u) { output_count_store(0u, placed.tile.total); }
  workgroupBarrier();
  store_words(placed.tile.before, min(placed.tile.total, params.output_length));
}
