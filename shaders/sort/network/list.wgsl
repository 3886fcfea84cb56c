// Lists the work of a sort of segments of any lengths. A workgroup takes `params.segments` of them.
//
// Those of up to `params.short_keys` become *pieces*: a first index and a length. A *batch* is pieces
// that fill at most a tile of the network when each is padded to 2^levels keys: the first, the last,
// and the levels. Segments of up to `params.medium_keys` are cut into the chunks of
// sort/parts/chunk.wgsl. Longer ones are listed as the spans of sort/span/listed.wgsl.
//
// `totals` and `spans` must be zero beforehand.

// The words of `totals`.
const BATCHES = 0u;
const CHUNKS = 1u;
const LONG_KEYS = 2u; // All the keys, if any segment is long.

const TILE = 1u << TILE_BITS;
const CLASSES = TILE_BITS + 1u; // Short segments of equal levels are a class.

var<workgroup> counts: array<atomic<u32>, CLASSES>;
var<workgroup> classes: array<Class, CLASSES>;

struct Class { first_piece: u32, pieces: u32, first_batch: u32 }

// The first and the last segment are what lies outside the offsets. An offset below an earlier one
// counts as that one, so segments never overlap: `starts` has the offsets' running maximum.
fn bounds_of(segment: u32) -> vec2u {
  let count = elements_load(0u);
  var begin = 0u;
  if (segment != 0u) & (work.count != 0u) { begin = starts_load(min(segment, work.count) - 1u); }
  let end = max(begin, offsets_load(min(segment, work.count)));
  return min(select(vec2u(begin, end), vec2u(end, count), segment > work.count), vec2u(count));
}

fn is_short(length: u32) -> bool { return length - 1u < params.short_keys; }
fn levels_for(length: u32) -> u32 { return 32u - countLeadingZeros(length - 1u); }

fn place_classes(first_piece: u32) {
  var next = Class(first_piece, 0u, 0u);
  for (var levels = 0u; levels < CLASSES; levels++) {
    next.pieces = atomicExchange(&counts[levels], 0u);
    classes[levels] = next;
    next.first_piece += next.pieces;
    next.first_batch += ((next.pieces << levels) + TILE - 1u) / TILE;
  }
  let first_batch = totals_add(BATCHES, next.first_batch);
  for (var levels = 0u; levels < CLASSES; levels++) { classes[levels].first_batch += first_batch; }
}

fn list_short(first: u32, length: u32) {
  let levels = levels_for(length);
  let own = classes[levels];
  let rank = atomicAdd(&counts[levels], 1u);
  pieces_write(own.first_piece + rank, array(first, length));
  if (rank << levels) % TILE != 0u { return; }
  let last = min(rank + (TILE >> levels), own.pieces) - 1u;
  batches_write(own.first_batch + (rank << levels) / TILE,
                array(own.first_piece + rank, own.first_piece + last, levels));
}

fn list_chunks(begin: u32, end: u32) {
#if HAS_CHUNKS
  let count = (end - begin + params.chunk_keys - 1u) / params.chunk_keys;
  let first = totals_add(CHUNKS, count);
  for (var i = 0u; i < count; i++) {
    chunks_write(first + i, array(begin, end, begin + i * params.chunk_keys));
  }
#endif
}

fn list_spans(begin: u32, end: u32) {
#if HAS_SPANS
  totals_store(LONG_KEYS, elements_load(0u));
  for (var tile = begin / params.span_keys; tile * params.span_keys < end; tile++) {
    spans_write(tile * 2u + u32(begin > tile * params.span_keys), array(begin, end));
  }
#endif
}

fn run(group: u32) {
  let first = group * params.segments;
  let end = min(first + params.segments, work.count + 2u);
  if thread < CLASSES { atomicStore(&counts[thread], 0u); }
  workgroupBarrier();
  for (var segment = first + thread; segment < end; segment += THREADS) {
    let bounds = bounds_of(segment);
    if is_short(bounds.y - bounds.x) { atomicAdd(&counts[levels_for(bounds.y - bounds.x)], 1u); }
  }
  workgroupBarrier();
  if thread == 0u { place_classes(first); }
  workgroupBarrier();
  for (var segment = first + thread; segment < end; segment += THREADS) {
    let bounds = bounds_of(segment);
    let length = bounds.y - bounds.x;
    if is_short(length) {
      list_short(bounds.x, length);
    } else if length > params.medium_keys {
      list_spans(bounds.x, bounds.y);
    } else if length != 0u {
      list_chunks(bounds.x, bounds.y);
    }
  }
}
