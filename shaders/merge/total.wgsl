// Writes the length of two lists together.

fn run(group: u32) {
  if thread == 0u { output_store(0u, key_count + other_count); }
}
