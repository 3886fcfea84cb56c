// Scans `input` into `output`, a tile for each workgroup. A tile's prefix comes from `status` by
// look-back, from `carries` in a hierarchy, or else, for a lone tile, from `initial`.

#include "tile/scan.wgsl"
#if HAS_STATUS
#include "tile/look_back.wgsl"
#endif

fn store_tile(tile: u32, before: Value) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    let first = run_start(tile, row);
    var words = array<array<u32, VALUE_WORDS>, RUN>();
    for (var i = 0u; i < RUN; i++) { // unroll
      words[i] = value_pack(combine(before, items[row][i]));
    }
    if first + RUN <= work.count {
      output_write_run(first, words);
    } else {
      for (var i = 0u; i < RUN; i++) { // unroll
        if first + i < work.count { output_write(first + i, words[i]); }
      }
    }
  }
}

fn run(tile: u32) {
#if HAS_STATUS
  let scanned = scan_tile_in_sequence(tile);
#else
#if HAS_CARRIES
  let carry = value_unpack(carries_read(tile));
#else
  let carry = initial();
#endif
  let local = scan_tile(tile);
  let scanned = Scanned(combine(carry, local.before), combine(carry, local.total));
#endif
  store_tile(tile, scanned.before);
#if HAS_TOTAL
  if (tile + 1u == work.groups) & (thread == 0u) { total_write(0u, value_pack(scanned.total)); }
#endif
}
