// Scan and reduce. They share a tile, and a hierarchical scan starts as a reduction.

#include "primitives/scan.hpp"

#include <algorithm>

#include "primitives/copy.hpp"
#include "primitives/gather.hpp"

namespace upsweep::core {
namespace {

// The shape of tile/scan.wgsl's tile. A route's items are words here: wider values get fewer.
struct Tile {
  Route route;
  std::uint32_t vector = 1;
  std::uint32_t rows = 1;

  Tile(const Planner& planner, const Fold& fold, Workload workload, Algorithm forced)
      : route(scan_route(planner, fold.algebra, workload, fold.count.capacity, forced)),
        vector(vector_length(std::max(fold.algebra.value_bytes, fold.algebra.stored_bytes))) {
    const std::uint32_t bytes = std::max(fold.algebra.sum_bytes(), fold.algebra.stored_bytes);
    rows = std::max(route.items * 4 / (vector * bytes), 1U);
  }

  std::uint32_t size() const { return route.threads * rows * vector; }

  Launch launch(std::string kernel, const Fold& fold) const {
    Launch launch{std::move(kernel), route.threads};
    launch.with(fold.algebra.shader)
        .constant("VECTOR", vector)
        .constant("ROWS", rows)
        .flag("EXCLUSIVE", false)
        .flag("INPUT_IS_SUMS", fold.input_is_sums || fold.algebra.stores_sums)
        .read("input", fold.input, vector)
        .read("initial", fold.initial)
        .param("first_index", fold.first_index);
    fold.user.attach(launch);
    if (fold.heads) fold.heads(launch);
    return launch;
  }
};

Fold without_initial(Fold fold) {
  fold.initial = {};
  return fold;
}

// Reduces each tile. Returns the level above, whose input is their totals.
Fold reduce_tiles(Planner& planner, const Tile& tile, const Fold& fold) {
  const Extent tiles = fold.count.tiles(tile.size());
  const Array totals = planner.scratch(fold.algebra.sum_bytes(), tiles.capacity);
  planner.dispatch("reduce tiles",
                   tile.launch("kernels/reduce", without_initial(fold)).write("output", totals),
                   {fold.count, tile.size()});
  return {fold.algebra, totals, tiles, fold.initial, fold.user, 0, {}, true};
}

Launch scan_launch(const Tile& tile, const Fold& fold, const ScanOutput& output) {
  Launch launch = tile.launch("kernels/scan", fold);
  launch.flag("EXCLUSIVE", output.exclusive)
      .choose("tile/prefix", "lone")
      .choose("tile/sink", output.sink ? "totals" : "elements")
      .write("total", output.total);
  if (output.sink) {
    output.sink(launch);
    return launch;
  }
  return launch.flag("VECTORS_OF_WORDS", tile.vector == 4 && output.elements.bytes == 4)
      .write("output", output.elements, tile.vector);
}

// Even no elements have a total.
Grid scan_grid(const Tile& tile, const Fold& fold, const ScanOutput& output) {
  return {fold.count, tile.size(), output.total ? 1U : 0U};
}

void scan_hierarchically(Planner& planner, const Tile& tile, const Fold& fold, ScanOutput output) {
  if (fold.count.capacity <= tile.size()) {
    return planner.dispatch("scan tile", scan_launch(tile, fold, output),
                            scan_grid(tile, fold, output));
  }
  const Fold upper = reduce_tiles(planner, tile, fold);
  if (are_few(planner, tile.route, upper.count)) {
    Launch launch = scan_launch(tile, fold, output);
    add_totals(planner, launch, upper.input);
    return planner.dispatch("scan tiles", std::move(launch), scan_grid(tile, fold, output));
  }
  {
    const Planner::Scope scope{planner, "totals"};
    scan_hierarchically(planner, tile, upper, {upper.input, std::exchange(output.total, {}), true});
  }
  planner.dispatch("scan tiles",
                   scan_launch(tile, without_initial(fold), output)
                       .choose("tile/prefix", "carried")
                       .read("carries", upper.input),
                   {fold.count, tile.size()});
}

void reduce_level(Planner& planner, const Fold& fold, const Array& output) {
  const Tile tile{planner, fold, Workload::reduce, Algorithm::automatic};
  if (fold.count.capacity <= tile.size()) {
    return planner.dispatch("reduce tile",
                            tile.launch("kernels/reduce", fold).write("output", output),
                            {fold.count, tile.size(), 1});
  }
  const Fold upper = reduce_tiles(planner, tile, fold);
  const Planner::Scope scope{planner, "totals"};
  reduce_level(planner, upper, output);
}

} // namespace

Route scan_route(const Planner& planner, const Algebra& algebra, Workload workload,
                 std::uint32_t capacity, Algorithm forced) {
  // In workgroup memory, vectors may pad a Sum to 16 bytes.
  const std::uint32_t packed = algebra.sum_bytes() / 4;
  const std::uint32_t words = packed <= 2 ? packed : round_up(packed, 4);
  return choose_route(planner.target(), workload, capacity, forced, [&](const Route& r) {
    return workgroup_scan_words(planner.target(), r.threads, words) + (r.window + 1) * words + 16;
  });
}

void add_look_back(Planner& planner, Launch& launch, const Algebra& algebra, const Route& route,
                   const Extent& tiles) {
  const std::uint32_t used_bytes = algebra.sum_bytes() * 4;
  // Tiles that share a cache line slow each other's look-back.
  Array status =
      planner.scratch(round_up(used_bytes, planner.policy().cache_line_bytes), tiles.capacity);
  status.bytes = used_bytes;
  plan_clear(planner, status, tiles);
  launch.choose("tile/prefix", "look_back")
      .constant("WINDOW", route.window)
      .constant("MAX_SPINS", route.spins)
      .atomic("status", status);
}

bool are_few(const Planner& planner, const Route& route, const Extent& tiles) {
  return tiles.capacity <= route.threads * planner.policy().totals_per_thread;
}

void add_totals(const Planner& planner, Launch& launch, const Array& totals) {
  launch.choose("tile/prefix", "folded")
      .constant("TOTALS_PER_THREAD", planner.policy().totals_per_thread)
      .read("totals", totals);
}

void plan_scan(Planner& planner, const Fold& fold, const ScanOutput& output, Algorithm algorithm) {
  const Planner::Scope scope{planner, "scan"};
  // A fallback reads other tiles' input, which they would have overwritten.
  if (same_place(fold.input, output.elements)) algorithm = Algorithm::hierarchical;
  const Tile tile{planner, fold, Workload::scan, algorithm};
  planner.describe({tile.route.algorithm});
  // Several tiles get their prefixes through one more buffer.
  planner.require_storage_buffers(scan_launch(tile, fold, output), 1);
  if (tile.route.algorithm != Algorithm::single_pass || fold.count.capacity <= tile.size()) {
    return scan_hierarchically(planner, tile, fold, output);
  }
  Launch launch = scan_launch(tile, fold, output);
  add_look_back(planner, launch, fold.algebra, tile.route, fold.count.tiles(tile.size()));
  planner.dispatch("single pass", std::move(launch), scan_grid(tile, fold, output));
}

void plan_reduce(Planner& planner, const Fold& fold, const Array& output) {
  const Planner::Scope scope{planner, "reduce"};
  const Tile tile{planner, fold, Workload::reduce, Algorithm::automatic};
  planner.require_storage_buffers(tile.launch("kernels/reduce", fold).write("output", output), 0);
  reduce_level(planner, fold, output);
}

Result<Implementation> implement(const ScanDescriptor& d) {
  if (d.algorithm != Algorithm::automatic && !serves(d.algorithm, Workload::scan)) {
    return Error{ErrorCode::invalid_argument,
                 "algorithm: a scan takes auto, single-pass or hierarchical"};
  }
  return implement_fold(
      d, &ScanArgs::input, false,
      [d](Planner& planner, const ScanArgs& args, const CheckedCall& call, Fold fold) {
        fold.initial = call[args.initial];
        fold.first_index = args.first_index;
        const Array output = call[args.output];
        Array total = call[args.total];
        if (d.append_total && !total) total = planner.scratch(output.bytes, 1);
        plan_scan(planner, fold, {output.slice(0, fold.count.capacity), total, d.exclusive},
                  d.algorithm);
        if (d.append_total) plan_scatter(planner, total, planner.value_of(fold.count), output, {1});
      });
}

Result<Implementation> implement(const ReduceDescriptor& d) {
  return implement_fold(
      d, &ReduceArgs::input, false,
      [](Planner& planner, const ReduceArgs& args, const CheckedCall& call, Fold fold) {
        fold.initial = call[args.initial];
        fold.first_index = args.first_index;
        plan_reduce(planner, fold, call[args.output]);
      });
}

} // namespace upsweep::core
