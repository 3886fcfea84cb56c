// Each file of this folder defines `passes(row, i)`: whether to keep element i, which is
// `elements[row]`. It is called for the rows in order.

fn passes(row: u32, i: u32) -> bool { return flags_load(i) != 0u; }
