// Prepares a level of a sample sort. Each workgroup takes a bucket, cuts it into tiles of SPLIT_TILE,
// and chooses its splitters from a sample: a key from each of up to `params.samples` equal stretches.

#include "sort/finish/rank.wgsl"
#include "sort/sample/strips.wgsl"

var<workgroup> found_bucket: Piece;
var<workgroup> listed_tile: u32;
var<private> first_tile: u32;
var<private> stretch: u32;

fn tiles_of(count: u32) -> u32 { return (count + SPLIT_TILE - 1u) / SPLIT_TILE; }

// Where in its bucket a sample is taken.
fn sample_index(bucket: Piece, sample: u32) -> u32 {
  return min(sample * stretch + (scrambled(bucket.place + sample) >> 8u) % stretch, bucket.count - 1u);
}

// Lists the tiles that start or end in a strip, and leaves its samples' sources in `staging`.
fn visit_strip(bucket: Piece, strip: Strip) {
  for (var tile = tiles_of(strip.begin); tile < tiles_of(strip.end); tile++) {
    var piece = bucket;
    piece.first_tile = strip.tile;
    piece.skip = tile * SPLIT_TILE - strip.begin;
    piece.count = min(bucket.count - tile * SPLIT_TILE, SPLIT_TILE);
    piece.place += tile * SPLIT_TILE;
    list_piece(first_tile + tile, piece);
  }
  let ended = select(strip.end / SPLIT_TILE, tiles_of(strip.end), strip.end == bucket.count);
  for (var tile = strip.begin / SPLIT_TILE; tile < ended; tile++) {
    end_piece(first_tile + tile, strip.tile + 1u);
  }
  for (var sample = strip.begin / stretch; sample * stretch < strip.end; sample++) {
    let index = sample_index(bucket, sample);
    if (index >= strip.begin) & (index < strip.end) { atomicStore(&staging[sample], index + strip.shift); }
  }
}

// Sets `first_tile`. The first level's one bucket is the input.
fn find_bucket(index: u32) -> Piece {
  if !GATHERS {
    if thread == 0u {
      for (var word = 0u; word < 4u; word++) { state_store(word, select(0u, work.count, word == COUNT)); }
    }
    return piece_of_input(0u, work.count);
  }
  if thread == 0u {
    found_bucket = piece_of_ways(0u, index, index + 1u);
    if found_bucket.count > params.largest_bucket { fail(); }
    if has_failed() { found_bucket.count = 0u; }
    listed_tile = state_add(TILES_LISTED, tiles_of(found_bucket.count));
  }
  first_tile = workgroupUniformLoad(&listed_tile);
  return workgroupUniformLoad(&found_bucket);
}

// BAD_SAMPLE is a test switch.
fn load_samples(bucket: Piece) {
  stretch = (bucket.count + params.samples - 1u) / params.samples;
  choose_tile(0u, (bucket.count + stretch - 1u) / stretch);
  if GATHERS { walk_strips(bucket); }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    var source = select(source_index(i), 0u, BAD_SAMPLE == 1u + u32(GATHERS));
    source = select(sample_index(bucket, source), atomicLoad(&staging[source]), GATHERS);
    keys[i] = key_unpack(keys_in_read(source));
  }
  workgroupBarrier();
}

// Whether evenly spaced splitters give no way more samples than chance would.
fn looks_even(line: Line) -> bool {
  let mean = f32(tile_count) / f32(params.ways);
  atomicStore(&staging[thread], 0u);
  clear_votes();
  workgroupBarrier();
  var most = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let way = part_of(line, fraction_of(line, sort_field(keys[i])));
    if has_position(i) { most = max(most, atomicAdd(&staging[way], 1u)); }
  }
  return !any_thread(f32(most) > mean + 5.5 * sqrt(mean));
}

// Whether no thread's samples differ from the first key in more digits than OneSweep always sorts by.
fn has_two_digits() -> bool {
  let first = sort_field(key_unpack(keys_in_read(0u)));
  var changed = Key();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    changed |= sort_field(keys[i]) ^ first;
  }
  var digits = 0u;
  for (var bit = params.begin_bit; bit < params.end_bit; bit += 8u) {
    digits += u32(any((changed & key_bits(bit, bit + 8u)) != Key()));
  }
  return !any_thread(digits > 2u);
}

var<private> splitter: Key; // Of way `thread`.

// Takes the splitters from the sorted samples. Returns the METHOD.
fn sample_splitters(index: u32, bucket: Piece) -> u32 {
  let ties = rank_by_tokens(Bounds(bucket.least, bucket.greatest, params.begin_bit));
  move_keys_to_slots();
  break_ties(ties);
  let rank = min(thread, params.ways - 1u) * tile_count / params.ways;
  // A splitter that fills much of the way before it must be divided between the two.
  let earlier_rank = rank - min(rank, tile_count / params.ways / 2u + 1u);
  var is_repeated = rank != earlier_rank;
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    stage_fields(w);
    splitter = with_key_word(splitter, w, atomicLoad(&staging[rank]));
    is_repeated &= atomicLoad(&staging[rank]) == atomicLoad(&staging[earlier_rank]);
  }
  stage_by_rank(tokens);
  let place = bucket.place + sample_index(bucket, atomicLoad(&staging[rank]) & POSITIONS);
  if thread < params.ways { ledger_store(way_word(own_level(), index, PLACE, thread), place); }
  return select(BY_KEY, BY_PLACE, any_thread(is_repeated));
}

fn write_way(index: u32, way: u32, start: Key, offset: u32) {
  store_key(way_word(own_level(), index, SPLITTER, way), params.ways + 1u, start);
  ledger_store(way_word(own_level(), index, OFFSET, way), offset);
}

fn run(index: u32) {
  let bucket = find_bucket(index);
  var method = BY_LINE;
  var declines = false; // To leave the keys to OneSweep, before any has moved.
  let line = line_over(bucket.least, bucket.greatest, params.ways);
  splitter = start_of_part(line, bucket.least, bucket.greatest, min(thread, params.ways));
  if bucket.count != 0u {
    load_samples(bucket);
    // One pack has room for a small bucket, however it is split.
    if bucket.count > PACK_KEYS {
      if !looks_even(line) {
        if !GATHERS & (params.may_decline != 0u) { declines = has_two_digits(); }
        if !declines { method = sample_splitters(index, bucket); }
      }
    }
  }
  if thread < params.ways {
    write_way(index, thread, select(splitter, bucket.least, thread == 0u), bucket.place);
  }
  if thread == 0u {
    declined_store(0u, u32(declines));
    if declines { fail(); }
    write_way(index, params.ways, bucket.greatest, bucket.place + bucket.count);
    ledger_store(bucket_word(own_level(), index, METHOD), method);
    ledger_store(bucket_word(own_level(), index, FIRST_TILE), first_tile);
    ledger_store(bucket_word(own_level(), index, END_TILE), first_tile + tiles_of(bucket.count));
  }
}
