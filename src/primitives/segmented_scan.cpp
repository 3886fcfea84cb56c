// Segmented scan, segmented reduce and reduce by key: folds under a monoid that heads reset.

#include <algorithm>
#include <bit>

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
  if (segments.offsets) {
    fold.heads = [heads = plan_heads(planner, segments, fold.count)](Launch& launch) {
      launch.choose("tile/heads", "bitmap").read("heads", heads);
    };
  } else {
    fold.heads = [&](Launch& launch) { add_rows(launch, segments.row_length); };
    fold.row_length = segments.row_length;
  }
  plan_scan(planner, fold, output);
}

// A reduction of segments reads its values once. Tiles reduce their segments alone, and a scan of
// the tiles' totals then finishes the segments that cross from one into another. Runs must also be
// numbered, by a look-back that does both, or else by a first read of the keys.
class SegmentTotals {
public:
  SegmentTotals(Planner& planner, const Fold& fold, const Array& output, std::uint32_t threads,
                std::uint32_t key_words)
      : planner_(planner), fold_(fold), output_(output), tile_(shape(threads, key_words)),
        tiles_(fold.count.tiles(tile_.size())) {}

  void plan(const SegmentList& segments) {
    Launch launch = tile_launch(0);
    launch.write("output_keys", {});
    if (segments.offsets) {
      launch.choose("tile/segments", "offsets")
          .read("offsets", segments.offsets)
          .param("crowded_offsets", planner_.policy().crowded_offsets * tile_.size())
          .uniform("segment_count", planner_.value_of(segments.count), "u32");
    } else {
      add_rows(launch, segments.row_length);
    }
    // The records take a buffer. It counts even where no segment crosses, as one may at another
    // count.
    planner_.require_storage_buffers(launch, 1);
    const bool may_cross = segments.offsets || tile_.size() % segments.row_length != 0;
    plan_with_carries(launch, may_cross && tiles_.capacity > 1 ? records() : Array{}, segments);
  }

  void plan_by_key(const KeyOrder& key, const Array& keys, const Array& output_keys,
                   const Array& output_count) {
    const std::uint32_t threads = tile_.route.threads;
    const std::uint32_t items = tile_.rows * tile_.vector;
    Launch launch = tile_launch(output_keys ? 1 : 0);
    const auto keyed = [&](Launch& kernel) -> Launch& {
      const std::uint32_t vector = std::min(packed_vector_length(keys.bytes), items);
      key.attach(kernel);
      return kernel.constant("KEY_VECTOR", vector)
          .constant("KEY_ROWS", items / vector)
          .read("keys", keys, vector);
    };
    keyed(launch)
        .choose("tile/segments", "keys")
        .write_bounded("output_keys", output_keys, fold_.count.capacity, 1)
        .param("output_room", output_.length);
    planner_.require_storage_buffers(launch, 1);

    const bool has_one_step =
        tiles_.capacity <= 1 || tile_.route.algorithm == Algorithm::single_pass;
    if (has_one_step && check_storage_buffers(launch.ports, 2, planner_.target().device())) {
      if (tiles_.capacity > 1) add_look_back(planner_, launch, fold_.algebra, tile_.route, tiles_);
      launch.write("output_count", output_count).write("runs_before", {}).write("totals", {});
      return planner_.dispatch("tiles", std::move(launch), {fold_.count, tile_.size(), 1});
    }
    const Array all = records();
    const Array runs_before = all.field(4, 4);
    Launch count{"kernels/count_heads", threads};
    keyed(count).with(word_sum().shader).constant("ITEMS", items).write("runs_before", runs_before);
    planner_.dispatch("count runs", std::move(count), {fold_.count, tile_.size()});
    plan_scan(planner_, {word_sum(), runs_before, tiles_}, {runs_before, output_count, true});
    launch.write("runs_before", runs_before).write("output_count", {});
    plan_with_carries(launch, output_ && tiles_.capacity > 1 ? all : Array{}, {});
  }

private:
  // The words of workgroup memory that a module of tile/segments takes for each thread.
  static constexpr std::uint32_t head_words = 2;
  // Staged totals for which there must be room: 32, and a margin of up to 32 at each end.
  static constexpr std::uint32_t least_staged = 96;

  // Workgroup memory for so many staged totals, each with `more` words.
  std::uint32_t staged_words(std::uint32_t staged, std::uint32_t more) const {
    return (staged + staged / 32) * workgroup_words(fold_.algebra.value_bytes + 4 * more);
  }

  FoldTile shape(std::uint32_t threads, std::uint32_t key_words) const {
    const auto own_words = [&](const Route& r) {
      return head_words * r.threads + staged_words(least_staged, 1);
    };
    Route route = scan_route(planner_, fold_.algebra, Workload::scan, fold_.count.capacity,
                             Algorithm::automatic, own_words);
    const Capabilities& device = planner_.target().device();
    Route looking = route;
    looking.threads = planner_.policy().run_look_back_threads;
    const std::uint32_t words = scan_words(planner_, fold_.algebra, looking) + own_words(looking);
    if (key_words != 0 && route.algorithm == Algorithm::single_pass &&
        looking.threads <= planner_.threads(planner_.policy().streaming_threads) &&
        words * 4 <= device.max_workgroup_bytes) {
      route = looking;
    } else {
      route.algorithm = Algorithm::hierarchical;
      route.threads = std::min(route.threads, threads);
    }
    route.items = planner_.policy().segment_items;
    FoldTile tile{route, fold_, fold_.algebra.value_bytes};
    // tile/run_starts.wgsl exchanges heads by whole rows, so their number must divide the threads.
    const std::uint32_t most = route.items / std::max(key_words, 1U);
    tile.rows = std::bit_floor(std::clamp(most / tile.vector, 1U, tile.rows));
    return tile;
  }

  // The fields of one record for each tile take a single binding: the unfinished segment, the runs
  // before the tile, and its total.
  Array records() const { return planner_.scratch(fold_.algebra.sum_bytes() + 8, tiles_.capacity); }

  // The kernel stages `more` words beside each total.
  Launch tile_launch(std::uint32_t more) const {
    const std::uint32_t spare = planner_.target().device().max_workgroup_bytes / 4 -
                                head_words * tile_.route.threads -
                                scan_words(planner_, fold_.algebra, tile_.route);
    const std::uint32_t margins = 2 * tile_.rows * tile_.vector;
    const std::uint32_t staged =
        std::min(tile_.size() * planner_.policy().staged_segments / 100 + 1,
                 spare / staged_words(32, more) * 32 - margins);
    Launch launch = tile_.launch("kernels/segment_totals", fold_);
    return launch.choose("tile/prefix", "lone")
        .constant("STAGED", staged)
        .constant("BATCH", planner_.policy().gathers_in_flight)
        .write("output", output_, 1);
  }

  // Without `records`, no segment crosses.
  void plan_with_carries(Launch& launch, const Array& records, const SegmentList& segments) {
    const Policy& policy = planner_.policy();
    const Algebra& algebra = fold_.algebra;
    const Array totals = records.field(8, algebra.sum_bytes());
    const Array unfinished = records.field(0, 4);
    launch.write("totals", totals).write("unfinished", unfinished);
    planner_.dispatch("tiles", launch, {fold_.count, tile_.size()});
    if (!records && !segments.offsets) return;

    Launch carries{"kernels/segment_carries", std::min(tile_.route.threads, planner_.threads())};
    fold_.user.attach(carries.with(algebra.shader));
    // As writable ports, the fields share a binding.
    carries.constant("ROWS", policy.gathers_in_flight)
        .write("totals", totals)
        .write("unfinished", unfinished)
        .write("output", output_, 1)
        .read("offsets", segments.offsets);
    Grid grid{tiles_, carries.threads() / 2};
    if (segments.offsets) {
      carries.uniform("segment_count", planner_.value_of(segments.count), "u32")
          .uniform("element_count", planner_.value_of(fold_.count), "u32");
      grid.min_groups =
          grid.groups() +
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
};

void plan_segmented_reduce(Planner& planner, const SegmentedReduceArgs& args,
                           const CheckedCall& call, const Fold& fold) {
  const Planner::Scope scope{planner, "segmented reduce"};
  const Policy& policy = planner.policy();
  const SegmentList segments = segments_of(call, args.segments);
  const std::uint32_t threads =
      segments.offsets ? policy.searching_threads : policy.segment_threads;
  SegmentTotals{planner, fold, call[args.output], threads, 0}.plan(segments);
}

void plan_reduce_by_key(Planner& planner, const KeyOrder& key, const ReduceByKeyArgs& args,
                        const CheckedCall& call, Fold fold) {
  const Planner::Scope scope{planner, "reduce by key"};
  const Array output_keys = call[args.output_keys];
  const Array output = call[args.output_values];
  const Array keys = copy_if_in_place(planner, call[args.keys], output_keys, fold.count);
  fold.input = copy_if_in_place(planner, fold.input, output, fold.count);
  SegmentTotals{planner, fold, output, planner.policy().segment_threads, keys.words()}.plan_by_key(
      key, keys, output_keys, call[args.output_count]);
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
