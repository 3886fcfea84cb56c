// A pack is a piece that sort/sample/pack.wgsl has listed.
//
// Each file of this folder defines `find_pack(group)`, which also chooses the tile and sets its `sources`,
// and IN_PLACE: whether the pack lies where it belongs. Its values then have one word.

#include "sort/sample/gather.wgsl"

const IN_PLACE = false;

fn find_pack(group: u32) -> Pack {
  let piece = find_piece(group, PACKS_LISTED);
  if piece.count != 0u { gather(piece); }
  return Pack(piece.count, piece.least, piece.greatest);
}
