// Segmented scan, segmented reduce and reduce by key: folds under a monoid that heads reset.

#include <algorithm>
#include <numeric>

#include "primitives/copy.hpp"
#include "primitives/implementation.hpp"
#include "primitives/key_order.hpp"
#include "primitives/scan.hpp"
#include "primitives/segments.hpp"

namespace upsweep::core {
namespace {

void add_rows(Launch& launch, std::uint32_t row_length) {
  std::uint32_t heads = 0;
  for (std::uint32_t bit = 0; bit < 32; ++bit) heads |= bit % row_length == 0 ? 1U << bit : 0;
  launch.choose("tile/heads", "rows")
      .choose("tile/segments", "rows")
      .param("row_length", std::min(row_length, max_count)) // So that sums do not wrap.
      .param("row_heads", heads);
}

void plan_segmented_scan(Planner& planner, Fold fold, const SegmentList& segments,
                         const ScanOutput& output) {
  const Planner::Scope scope{planner, "segmented scan"};
  const Array bitmap = segments.offsets ? plan_heads(planner, segments, fold.count) : Array{};
  fold.heads = [&](Launch& launch) {
    if (!bitmap) return add_rows(launch, segments.row_length);
    launch.choose("tile/heads", "bitmap").read("heads", bitmap);
  };
  // The first step reads only each tile's last segment, which costs less than a look-back.
  plan_scan(planner, fold, output, Algorithm::hierarchical);
}

// A reduction of segments reads its values once and never waits. Tiles reduce their segments alone,
// and a scan of the tiles' totals then finishes the segments that cross from one into another.
class SegmentTotals {
public:
  SegmentTotals(Planner& planner, const Fold& fold, const Array& output)
      : planner_(planner), fold_(fold), output_(output),
        tile_(route(planner.policy().segment_threads), fold, fold.algebra.value_bytes),
        tiles_(fold.count.tiles(tile_.size())),
        // The fields of one record for each tile take a single binding.
        records_(planner.scratch(fold.algebra.sum_bytes() + 8, tiles_.capacity)) {}

  void plan(const SegmentList& segments) {
    Launch launch = tile_launch("kernels/segment_totals").write("output_keys", {});
    if (segments.offsets) {
      launch.choose("tile/segments", "offsets")
          .read("offsets", segments.offsets)
          .uniform("segment_count", planner_.value_of(segments.count), "u32");
    } else {
      add_rows(launch, segments.row_length);
    }
    plan_totals(launch, 0, segments, segments.offsets || tile_.size() % segments.row_length != 0);
  }

  void plan_by_key(const KeyOrder& key, const Array& keys, const Array& output_keys,
                   const Array& output_count) {
    const std::uint32_t items = tile_.rows * tile_.vector;
    const std::uint32_t vector = std::gcd(items, vector_length(keys.bytes));
    const Array runs_before = records_.field(4, 4);
    const auto keyed = [&](std::string kernel) {
      Launch launch = tile_launch(std::move(kernel));
      key.attach(launch);
      return launch.constant("KEY_VECTOR", vector)
          .constant("KEY_ROWS", items / vector)
          .read("keys", keys, vector)
          .write("runs_before", runs_before)
          .param("output_room", output_.length);
    };
    Launch launch = keyed("kernels/segment_totals")
                        .choose("tile/segments", "keys")
                        .write_bounded("output_keys", output_keys, fold_.count.capacity, 1);
    planner_.dispatch("count runs", keyed("kernels/count_heads"), {fold_.count, tile_.size()});
    plan_scan(planner_, {word_sum(), runs_before, tiles_}, {runs_before, output_count, true});
    plan_totals(launch, keys.words(), {}, static_cast<bool>(output_));
  }

private:
  Route route(std::uint32_t threads) const {
    Route route =
        scan_route(planner_, fold_.algebra, Workload::reduce, max_count, Algorithm::automatic);
    route.threads = std::min(route.threads, threads);
    route.items = planner_.policy().segment_items;
    return route;
  }

  Launch tile_launch(std::string kernel) const { return tile_.launch(std::move(kernel), fold_); }

  void plan_totals(Launch& launch, std::uint32_t key_words, const SegmentList& segments,
                   bool may_cross) {
    const Policy& policy = planner_.policy();
    const Algebra& algebra = fold_.algebra;
    // The records are counted even where no segment can cross, or where they are bound already.
    planner_.require_storage_buffers(launch.write("output", output_, 1), key_words == 0 ? 1 : 0);
    const bool crosses = may_cross && tiles_.capacity > 1;
    const Array totals = crosses ? records_.field(8, algebra.sum_bytes()) : Array{};
    const Array unfinished = crosses ? records_.field(0, 4) : Array{};
    const std::uint32_t spare_words = planner_.target().device().max_workgroup_bytes / 4 - 32 -
                                      workgroup_scan_words(planner_.target(), launch.threads(),
                                                           workgroup_words(algebra.sum_bytes()));
    const std::uint32_t staged =
        std::min(tile_.size() * policy.staged_segments / 100,
                 spare_words / (workgroup_words(algebra.value_bytes) + key_words));
    launch.constant("STAGED", std::max(staged, 1U))
        .write("totals", totals)
        .write("unfinished", unfinished);
    planner_.dispatch("tiles", launch, {fold_.count, tile_.size()});
    if (!crosses && !segments.offsets) return;

    Launch carries{"kernels/segment_carries", route(policy.streaming_threads).threads};
    fold_.user.attach(carries.with(algebra.shader));
    // As writable ports, the fields share a binding.
    carries.constant("ROWS", policy.gathers_in_flight)
        .write("totals", totals)
        .write("unfinished", unfinished)
        .write("output", output_, 1)
        .read("offsets", segments.offsets);
    Grid grid{tiles_, carries.threads()};
    if (segments.offsets) {
      carries.uniform("segment_count", planner_.value_of(segments.count), "u32")
          .uniform("element_count", planner_.value_of(fold_.count), "u32");
      grid.min_groups =
          std::min(ceil_div(segments.count.capacity, carries.threads() * policy.gathers_in_flight),
                   policy.resident_threads / carries.threads());
    }
    planner_.dispatch("carries", std::move(carries), grid);
  }

  Planner& planner_;
  const Fold& fold_;
  Array output_;
  FoldTile tile_;
  Extent tiles_;
  Array records_; // The unfinished segment, the runs before the tile, and its total.
};

void plan_segmented_reduce(Planner& planner, const SegmentedReduceArgs& args,
                           const CheckedCall& call, const Fold& fold) {
  const Planner::Scope scope{planner, "segmented reduce"};
  SegmentTotals{planner, fold, call[args.output]}.plan(segments_of(call, args.segments));
}

void plan_reduce_by_key(Planner& planner, const KeyOrder& key, const ReduceByKeyArgs& args,
                        const CheckedCall& call, Fold fold) {
  const Planner::Scope scope{planner, "reduce by key"};
  const Array output_keys = call[args.output_keys];
  const Array output = call[args.output_values];
  const Array keys = copy_if_in_place(planner, call[args.keys], output_keys, fold.count);
  fold.input = copy_if_in_place(planner, fold.input, output, fold.count);
  SegmentTotals{planner, fold, output}.plan_by_key(key, keys, output_keys, call[args.output_count]);
}

} // namespace

Result<Implementation> implement(const SegmentedScanDescriptor& d) {
  return implement_fold(d, &SegmentedScanArgs::input, true,
                        [exclusive = d.exclusive](Planner& planner, const SegmentedScanArgs& args,
                                                  const CheckedCall& call, const Fold& fold) {
                          plan_segmented_scan(planner, fold, segments_of(call, args.segments),
                                              {call[args.output], {}, exclusive});
                        });
}

Result<Implementation> implement(const SegmentedReduceDescriptor& d) {
  return implement_fold(d, &SegmentedReduceArgs::input, true, plan_segmented_reduce);
}

Result<Implementation> implement(const ReduceByKeyDescriptor& d) {
  return implement_fold(d, &ReduceByKeyArgs::values, true,
                        [key = whole_key(d.key)](Planner& planner, const ReduceByKeyArgs& args,
                                                 const CheckedCall& call, const Fold& fold) {
                          plan_reduce_by_key(planner, key, args, call, fold);
                        });
}

} // namespace upsweep::core
