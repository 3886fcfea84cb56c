// A kernel with the same tiles has left each thread's bits in `heads`.
//
// Each file of this folder defines `thread_heads(tile)`: a bit for each of the thread's `items`, set if
// that starts a segment. Elements past the end may have any bits.

fn thread_heads(tile: u32) -> u32 { return heads_load(tile * THREADS + thread); }
