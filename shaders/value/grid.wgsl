fn ceil_div(value: u32, divisor: u32) -> u32 {
  return value / divisor + u32(value % divisor != 0u);
}

// Folds a dispatch that is too long for one dimension into two.
fn fold_grid(groups: u32, max_groups: u32) -> vec2u {
  let rows = max(ceil_div(groups, max_groups), 1u);
  return vec2u(ceil_div(groups, rows), rows);
}
