// Each file of this folder defines `is_head(i)`: whether element i starts a segment.

fn is_head(i: u32) -> bool { return ((heads_load(i / 32u) >> (i % 32u)) & 1u) != 0u; }
