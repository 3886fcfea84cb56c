#include "primitives/cuts.hpp"

#include <algorithm>

namespace upsweep::core {

void plan_cut_tiles(Planner& planner, std::string_view label, Launch launch,
                    const CutTiles& tiles) {
  const Planner::Scope scope{planner, label};
  const Policy& policy = planner.policy();
  const auto attach = [&](Launch& kernel, std::uint32_t grain) -> Launch& {
    tiles.path(kernel);
    // A search takes at least one round, whose barriers let all threads see the cut.
    return kernel.constant("TILE", tiles.tile)
        .constant("GRAIN", grain)
        .param("longest", std::max(tiles.longest, 1U));
  };
  planner.require_storage_buffers(attach(launch, 1), 1);
  const std::uint32_t count = ceil_div(tiles.outputs.capacity, tiles.tile);
  Array cuts;
  if (count > policy.self_cut_tiles) {
    cuts = planner.scratch(4, count);
    Launch find{"merge/find_cuts", least_threads};
    attach(find, tiles.tile).constant("TEAM", policy.cut_probes);
    planner.dispatch("cuts", find.read("values", {}).write("cuts", cuts),
                     {tiles.outputs, tiles.tile * (least_threads / policy.cut_probes)});
  }
  planner.dispatch("tiles", launch.read("cuts", cuts),
                   {tiles.outputs, tiles.tile, tiles.min_groups});
}

} // namespace upsweep::core
