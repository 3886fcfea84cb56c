// `ends` has where the outputs of each of `source_count` sources end. A tile's cut is the source of
// its last output.

var<private> aimed_output: u32;

fn aim_at(output: u32) { aimed_output = output; }

fn aim(tile: u32) -> vec2u {
  aim_at(min((tile + 1u) * TILE, work.count) - 1u);
  return vec2u(0u, max(source_count, 1u) - 1u);
}

fn is_before(source: u32) -> bool { return ends_load(source) <= aimed_output; }
