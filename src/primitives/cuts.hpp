#pragma once

#include <cstdint>
#include <string_view>

#include "core/planner.hpp"

namespace upsweep::core {

/// A kernel that writes equal tiles of outputs, and finds their inputs by merge/parts/cuts.wgsl.
struct CutTiles {
  Extent outputs;
  std::uint32_t tile = 0;
  std::uint32_t longest = 0; ///< The longest range in which a cut is searched for.
  Attachment path;           ///< A module of merge/path, and the ports that its search needs.
  std::uint32_t min_groups = 0;
};

/// Dispatches the kernel, after one that finds its cuts if the tiles are many.
void plan_cut_tiles(Planner& planner, std::string_view label, Launch launch, const CutTiles& tiles);

} // namespace upsweep::core
