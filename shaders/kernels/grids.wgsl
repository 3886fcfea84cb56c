// Turns a GPU count into the `work` uniform and the indirect arguments of every dispatch that
// follows it. An entry of `table` holds a Grid, as src/core/extent.hpp defines it.

fn ceil_div(value: u32, divisor: u32) -> u32 { return value / divisor + u32(value % divisor != 0u); }

fn run(group: u32) {
  if thread >= work.count { return; }
  let entry = table_read(thread);
  if entry[0] == 0u { return; }
  let count = ceil_div(ceil_div(min(count_load(0u), params.capacity), entry[0]) * entry[1], entry[2]);
  let groups = clamp(ceil_div(count, entry[3]), entry[4], entry[5]);
  let rows = max(ceil_div(groups, params.max_groups), 1u);
  slots_store_word(thread, 0u, count);
  slots_store_word(thread, 1u, groups);
  slots_store_word(thread, 4u, ceil_div(groups, rows));
  slots_store_word(thread, 5u, rows);
  slots_store_word(thread, 6u, 1u);
}
