// Pass p sorts by digit p.
//
// Each file of this folder defines `pass_runs()`, `pass_digit()`, and `scheduled_bits()`: the bits
// of a 32-bit key that any pass sorts by.

fn pass_runs() -> bool { return true; }
fn pass_digit() -> u32 { return params.pass_index; }
fn scheduled_bits() -> u32 { return 0xffffffffu; }
