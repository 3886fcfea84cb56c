// A block is many short segments: those that start in the workgroup's window of WINDOW_KEYS keys and
// end within TILE keys of the window's start. Only the window's last segment can be too long for
// that. The port `heads` has a bit for each key that starts a segment.

#include "sort/parts/block.wgsl"
#include "sort/parts/tile.wgsl"

const NO_HEAD = 0xffffffffu;
const HEAD_WORDS = TILE / 32u + 1u;
const_assert HEAD_WORDS <= THREADS;

var<workgroup> head_bits: array<u32, HEAD_WORDS>;
var<workgroup> heads_before: array<u32, HEAD_WORDS>;
// From the window's start: its first head, its last, and the first one after it.
var<workgroup> found: array<atomic<u32>, 3>;
var<workgroup> block: Block;

// The number of heads up to `offset` from the window's start, inclusive.
fn heads_through(offset: u32) -> u32 {
  return heads_before[offset / 32u] + countOneBits(head_bits[offset / 32u] << (31u - offset % 32u));
}

const HAS_SEGMENTS = true;
fn segment_of(index: u32, window: u32) -> u32 { return heads_through(index - window * WINDOW_KEYS) - 1u; }

// Also notes the window's first and last head in `first_heads` and `last_heads`.
fn find_block(window: u32) -> Block {
  let start = window * WINDOW_KEYS;
  let word = start / 32u + thread;
  var bits = 0u;
  if (thread < HEAD_WORDS) & (word * 32u < work.count) { bits = heads_load(word); }
  if word == work.count / 32u { bits |= 1u << (work.count % 32u); } // The end is a head too.
  if thread >= HEAD_WORDS - 1u { bits &= u32(thread < HEAD_WORDS); }
  if thread < 3u { atomicStore(&found[thread], select(NO_HEAD, 0u, thread == 1u)); }

  let before = workgroup_scan(countOneBits(bits)).before;
  if thread < HEAD_WORDS {
    head_bits[thread] = bits;
    heads_before[thread] = before;
  }
  if bits != 0u {
    let in_window = thread < WINDOW_KEYS / 32u;
    atomicMin(&found[select(2u, 0u, in_window)], thread * 32u + firstTrailingBit(bits));
    if in_window { atomicMax(&found[1], thread * 32u + firstLeadingBit(bits)); }
  }
  workgroupBarrier();

  if thread == 0u {
    let first = atomicLoad(&found[0]);
    let last = atomicLoad(&found[1]);
    let next = atomicLoad(&found[2]);
    let end = select(next, last, next == NO_HEAD);
    block = Block();
    if first < end {
      // One number more than the segments need is for the padding.
      block = Block(start + first, end - first, 32u - countLeadingZeros(heads_through(end) - 1u));
    }
    first_heads_store(window, select(start + first, NO_HEAD, first == NO_HEAD));
    last_heads_store(window, select(start + last, 0u, first == NO_HEAD));
  }
  return workgroupUniformLoad(&block);
}
