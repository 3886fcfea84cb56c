// Every tile of TILE outputs takes as much work, wherever they come from. A tile's cut is the place
// in an input that its outputs reach: `cuts_of(tile)` is that of the tile before, and its own.

#choose "merge/path"

#if HAS_CUTS
fn cuts_of(tile: u32) -> vec2u {
  return vec2u(select(cuts_load(max(tile, 1u) - 1u), 0u, tile == 0u), cuts_load(tile));
}
#else
#include "merge/parts/team.wgsl"

const TEAM = THREADS / 2u;

fn cuts_of(tile: u32) -> vec2u {
  let after = tile + thread / TEAM;
  _ = find_cut(after - 1u, after != 0u);
  return vec2u(atomicLoad(&found[0]), atomicLoad(&found[1]));
}
#endif
