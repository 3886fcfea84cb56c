// Places a tile's vectors so that loads coalesce, with or without subgroups. A thread's elements
// rise in their indices, but are not neighbours.

#include "tile/load.wgsl"
#include "workgroup/scan.wgsl"

fn vector_start(tile: u32, row: u32) -> u32 { return tile * TILE + (row * THREADS + thread) * VECTOR; }
