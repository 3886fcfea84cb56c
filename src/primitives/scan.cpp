// Scan and reduce. They share a tile, and a hierarchical scan starts as a reduction.

#include "primitives/scan.hpp"

#include <algorithm>

#include "primitives/copy.hpp"
#include "primitives/gather.hpp"

namespace upsweep::core {
namespace {

Fold without_initial(Fold fold) {
  fold.initial = {};
  return fold;
}

// A tile pays once for its look-back or its workgroup scan, so 64-bit sums get more than half a
// tile.
Route widened(const Planner& planner, Route route) {
  route.items = std::max(route.items, std::min(2 * route.items, planner.policy().wide_scan_items));
  return route;
}

// Reduces each tile. Returns the level above, whose input is their totals.
Fold reduce_tiles(Planner& planner, const FoldTile& tile, const Fold& fold,
                  std::string_view module) {
  const Extent tiles = fold.count.tiles(tile.size());
  const Array totals = planner.scratch(fold.algebra.sum_bytes(), tiles.capacity);
  planner.dispatch("reduce tiles",
                   tile.launch("kernels/reduce", without_initial(fold))
                       .choose("tile/fold", module)
                       .write("output", totals),
                   {fold.count, tile.size()});
  return {fold.algebra, totals, tiles, fold.initial, fold.user, 0, {}, true};
}

Launch scan_launch(const FoldTile& tile, const Fold& fold, const ScanOutput& output) {
  Launch launch = tile.launch("kernels/scan", fold);
  return launch.flag("EXCLUSIVE", output.exclusive)
      .flag("VECTORS_OF_WORDS", tile.vector == 4 && output.elements.bytes == 4)
      .choose("tile/prefix", "lone")
      .write("output", output.elements, tile.vector)
      .write("total", output.total);
}

// Even no elements have a total.
Grid scan_grid(const FoldTile& tile, const Fold& fold, const ScanOutput& output) {
  return {fold.count, tile.size(), output.total ? 1U : 0U};
}

void scan_hierarchically(Planner& planner, const FoldTile& tile, const Fold& fold,
                         ScanOutput output) {
  if (fold.count.capacity <= tile.size()) {
    return planner.dispatch("scan tile", scan_launch(tile, fold, output),
                            scan_grid(tile, fold, output));
  }
  const bool has_heads = fold.algebra.segmented && !fold.input_is_sums;
  const Fold upper = reduce_tiles(planner, tile, fold, has_heads ? "last_segment" : "scanned");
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
  // A thread that folds as it loads holds no more than what is stored.
  const std::string_view module = fold.algebra.reduces_by;
  Route route = scan_route(planner, fold.algebra, Workload::reduce, fold.count.capacity,
                           Algorithm::automatic);
  if (module == "extreme") {
    // Fewer threads hold the same tile of numbers, and as many hold a tile of sums.
    const std::uint32_t size = route.threads * route.items;
    route = widened(planner, route);
    if (!fold.input_is_sums) route.threads = round_up(size / route.items, least_threads);
  }
  const FoldTile tile{route, fold,
                      module == "scanned" ? fold.algebra.sum_bytes() : fold.input.bytes};
  Launch launch =
      tile.launch("kernels/reduce", fold).choose("tile/fold", module).write("output", output);
  planner.require_storage_buffers(launch, 0);
  if (fold.count.capacity <= tile.size()) {
    return planner.dispatch("reduce tile", std::move(launch), {fold.count, tile.size(), 1});
  }
  const Fold upper = reduce_tiles(planner, tile, fold, module);
  const Planner::Scope scope{planner, "totals"};
  reduce_level(planner, upper, output);
}

} // namespace

FoldTile::FoldTile(const Route& shape, const Fold& fold, std::uint32_t bytes)
    : route(shape), vector(vector_length(std::max(std::min(fold.algebra.value_bytes, bytes),
                                                  fold.algebra.stored_bytes))),
      rows(std::max(route.items * 4 / (vector * std::max(bytes, fold.algebra.stored_bytes)), 1U)) {
  // A word has a bit for each of a thread's elements, and one more.
  if (fold.algebra.segmented) rows = std::min(rows, 31 / vector);
}

Launch FoldTile::launch(std::string kernel, const Fold& fold) const {
  Launch launch{std::move(kernel), route.threads};
  launch.with(fold.algebra.shader)
      .constant("VECTOR", vector)
      .constant("ROWS", rows)
      .constant("ITEMS", rows * vector)
      .flag("EXCLUSIVE", false)
      .flag("INPUT_IS_SUMS", fold.input_is_sums || fold.algebra.stores_sums)
      .read("input", fold.input, vector)
      .read("initial", fold.initial)
      .param("first_index", fold.first_index);
  fold.user.attach(launch);
  if (fold.heads) fold.heads(launch);
  return launch;
}

Route scan_route(const Planner& planner, const Algebra& algebra, Workload workload,
                 std::uint32_t capacity, Algorithm forced) {
  const std::uint32_t words = workgroup_words(algebra.sum_bytes());
  return choose_route(planner.target(), workload, capacity, forced, [&](const Route& r) {
    return workgroup_scan_words(planner.target(), r.threads, words) + (r.window + 1) * words + 64;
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
  Route route = scan_route(planner, fold.algebra, Workload::scan, fold.count.capacity, algorithm);
  if (route.algorithm == Algorithm::single_pass && fold.algebra.reduces_by == "unordered" &&
      fold.algebra.sum_bytes() == 8)
    route = widened(planner, route);
  const FoldTile tile{route, fold, fold.algebra.sum_bytes()};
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
