#include "value/wide_key.wgsl"

const IS_FLOAT = false;

fn unflipped(key: Key) -> Key { return key; }
