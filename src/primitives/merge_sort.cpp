#include "primitives/merge_sort.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t threads = 128;

} // namespace

void plan_merge_sort(Planner& planner, const SortJob& job, const RadixTile& tile,
                     const Array& spans) {
  const std::uint32_t n = job.count.capacity;
  SortJob runs = job;
  runs.keys.out = planner.scratch(job.keys.in.words() * 4, n);
  if (job.values.out) runs.values.out = planner.scratch(job.values.out.words() * 4, n);
  const Extent tiles = job.count.tiles(tile.size());
  planner.dispatch("tiles", tile.block_launch(planner, runs).read("spans", spans),
                   spans ? Grid{tiles.times(2)} : Grid{job.count, tile.size()});

  Launch merge{"sort_merge", threads};
  job.key.attach(merge);
  merge.constant("TILE", tile.size())
      .constant("BATCH", spans ? 8 : round_up(tiles.capacity, 4))
      .flag("ONLY_ORDER_MATTERS", job.key.is_whole())
      .read("spans", spans)
      .read("keys_in", runs.keys.out, 1)
      .read("values_in", runs.values.out)
      .write("keys_out", job.keys.out, 1)
      .write("values_out", job.values.out);
  planner.dispatch("merge", std::move(merge), {job.count, threads});
}

} // namespace upsweep::core
