// The `tree` over sorted keys. Level 0 is the keys, and each level above holds the last of every
// FANOUT entries below. A node is FANOUT entries, which one cache sector holds. Levels are stored
// from the top down, with room for `params.capacity` keys. The last key fills their last nodes.

// Of a level over `keys` keys, which are not zero.
fn last_entry(level: u32, keys: u32) -> u32 { return (keys - 1u) >> (level * FANOUT_BITS); }
fn level_length(level: u32, keys: u32) -> u32 { return last_entry(level + 1u, keys) * FANOUT + FANOUT; }
