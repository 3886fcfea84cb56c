// A segment that is too long for the network is cut into *chunks* of 2^CHUNK_BITS keys, which are sorted
// as blocks and then merged in pairs. Each merge moves the segment between the output and a spare
// array. A segment takes part only in the last merges, as many as it needs, so it starts in the spare
// array if their number is odd.

const CHUNK_KEYS = 1u << CHUNK_BITS;

// The chunk that starts at `first`, of the segment [begin, end).
struct Chunk { begin: u32, end: u32, first: u32 }

fn read_chunk(index: u32) -> Chunk {
  let words = chunks_read(index);
  return Chunk(words[0], words[1], words[2]);
}

fn merges_of(chunk: Chunk) -> u32 {
  return 32u - countLeadingZeros((chunk.end - chunk.begin - 1u) / CHUNK_KEYS);
}
