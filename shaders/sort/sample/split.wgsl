// A level of a sample sort: each workgroup orders a tile of one bucket by way, stably, and writes it
// back in one piece. That needs no histogram, and no workgroup waits for another. It reads the whole
// tile before it writes, so the first level may work in place.

#choose "sort/rank"
#include "sort/finish/line.wgsl"
#include "sort/parts/move_keys.wgsl"
#include "sort/sample/gather.wgsl"

// For sort/parts/tile.wgsl and sort/rank/atomic.wgsl. A key's digit is its way.
const SKIPS_EMPTY_WARPS = false;
const MAY_VOTE = false;
var<private> ways: array<u32, ITEMS>;
fn item_digit(item: u32) -> u32 { return select(RADIX - 1u, ways[item], has_position(item)); }

// The splitters as a binary tree from index 1 on, so that each step's loads spread over the banks.
var<workgroup> tree: array<Key, RADIX>;
var<workgroup> tree_places: array<u32, RADIX>;

fn load_tree(bucket: u32) {
  if (thread == 0u) | (thread >= RADIX) { return; }
  let depth = firstLeadingBit(thread);
  let way = ((thread - (1u << depth)) * 2u + 1u) * ((RADIX / 2u) >> depth);
  tree[thread] = splitter_of(own_level(), bucket, way);
  tree_places[thread] = ledger_load(way_word(own_level(), bucket, PLACE, way));
}

// Takes four keys down the tree together. That is as quick as an unrolled search, and far shorter.
fn find_ways_by_place(first: u32) {
  let items = min(first + vec4u(0u, 1u, 2u, 3u), vec4u(ITEMS - 1u));
  var fields = array<Key, 4>();
  for (var i = 0u; i < 4u; i++) { // unroll
    fields[i] = sort_field(keys[items[i]]);
  }
  var nodes = vec4u(1u);
  for (var depth = 0u; depth < RADIX_BITS; depth++) {
    for (var i = 0u; i < 4u; i++) { // unroll
      let splitter = tree[nodes[i]];
      let is_earlier = all(fields[i] == splitter) & (tile_first + position(items[i]) < tree_places[nodes[i]]);
      nodes[i] = nodes[i] * 2u + u32(!(precedes(fields[i], splitter) | is_earlier));
    }
  }
  for (var i = 0u; i < 4u; i++) { // unroll
    ways[items[i]] = nodes[i] - RADIX;
  }
}

fn find_ways(piece: Piece, method: u32) {
  if method == BY_LINE {
    let line = line_over(piece.least, piece.greatest, RADIX);
    for (var i = 0u; i < ITEMS; i++) { // unroll
      ways[i] = part_of(line, fraction_of(line, sort_field(keys[i])));
    }
  } else if method == BY_KEY {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let key = sort_field(keys[i]);
      var node = 1u;
      for (var depth = 0u; depth < RADIX_BITS; depth++) { // unroll
        node = node * 2u + u32(!precedes(key, tree[node]));
      }
      ways[i] = node - RADIX;
    }
  } else {
    for (var quad = 0u; quad < ITEM_QUADS; quad++) { // unroll
      find_ways_by_place(quad * 4u);
    }
  }
}

// Lists the tile's strips, and adds them to their ways' offsets. Returns whether the ranking was stable.
fn rank_by_way(tile: u32, bucket: u32, count: u32) -> bool {
  let start = rank_keys(count_digits());
  if thread < RADIX {
    ledger_store(strip_word(own_level(), thread, tile), tile_first + start);
    ledger_add(way_word(own_level(), bucket, OFFSET, thread), start);
  }
  if thread == 0u { ledger_store(strip_word(own_level(), RADIX, tile), tile_first + count); }

  // Nobody can tell equal KEYS_ALONE apart, but padding must stay last.
  var holds = true;
  if !KEYS_ALONE | !RANKING_MAY_FAIL | (count != TILE) {
    place_tokens();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      tokens[i] = take_token(i);
    }
    holds = ranking_holds();
  }
  return holds;
}

// Moves a word from each position to its slot.
fn move_to_slots(words: array<u32, ITEMS>) -> array<u32, ITEMS> {
  var moved = words;
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, moved[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    moved[i] = staged(i);
  }
  return moved;
}

fn store_tile() {
  move_keys_to_slots();
  if params.in_place != 0u { storageBarrier(); }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if has_slot(i) { keys_out_write(tile_first + slot(i), key_pack(keys[i])); }
  }
  for (var w = 0u; w < VALUES_OUT_WORDS; w++) { // unroll
    if w != 0u {
      load_values(w);
      if params.in_place != 0u { storageBarrier(); }
    }
    values = move_to_slots(values);
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if has_slot(i) { values_out_store_word(tile_first + slot(i), w, values[i]); }
    }
  }
}

fn run(tile: u32) {
  if declined.x != 0u { return; } // See sort/sample/draw.wgsl.
  prepare_ranking();
  var piece = piece_of_input(tile * TILE, min(work.count - tile * TILE, TILE));
  if GATHERS {
    piece = find_piece(tile, TILES_LISTED);
    if piece.count == 0u { return; }
    gather(piece);
  } else {
    choose_row(piece.place, piece.count);
  }
  let bucket = piece.first_way;
  let method = ledger_load(bucket_word(own_level(), bucket, METHOD));
  load_sources();
  load_tree(bucket);
  workgroupBarrier();
  find_ways(piece, method);

  var is_ranked = start_ranking();
  load_values(0u);
  if is_ranked { is_ranked = rank_by_way(tile, bucket, piece.count); }

  // Where ranking by atomics is not stable, the tile keeps its order, and OneSweep takes over.
  if !is_ranked {
    if thread == 0u { fail(); }
    for (var i = 0u; i < ITEMS; i++) { // unroll
      ranks[i] = position(i);
    }
  }
  store_tile();
}
