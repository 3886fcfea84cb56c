// A segment is a run of equal `keys`.

#include "value/key.wgsl"

fn key_before(i: u32) -> Key { return key_unpack(keys_read(max(i, 1u) - 1u)); }

fn starts_run(key: Key, previous: Key, i: u32) -> bool {
  return (i == 0u) | any(ordered(key) != ordered(previous));
}

fn is_head(i: u32) -> bool { return starts_run(key_unpack(keys_read(i)), key_before(i), i); }
