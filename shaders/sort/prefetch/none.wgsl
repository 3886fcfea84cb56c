// Each file of this folder defines `start_prefetch()` and `finish_prefetch()`.

fn start_prefetch() {}
fn finish_prefetch() {}
