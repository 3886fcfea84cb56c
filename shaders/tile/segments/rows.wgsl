// Segments are rows.
//
// Each file of this folder defines, for the thread's elements in tile/neighbours.wgsl:
//
//     find_heads(tile)                 ITEMS + 1 bits for `heads`
//     first_segment(tile, before)      the number of the segment that the first element is in
//     next_segment(segment, index)     that of the one after `segment`, which starts at `index`
//     output_count()                   segments from this number on have no output

#include "tile/heads/rows.wgsl"

fn find_heads(tile: u32) -> u32 { return head_bits(first_element(tile), ITEMS + 1u); }
fn first_segment(tile: u32, before: Sum) -> u32 { return first_element(tile) / params.row_length; }
fn next_segment(segment: u32, index: u32) -> u32 { return segment + 1u; }
fn output_count() -> u32 { return 0xffffffffu; }
