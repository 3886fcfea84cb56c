// Scan and reduce. They share a tile, and a hierarchical scan starts as a reduction.

#include "primitives/scan.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "primitives/copy.hpp"
#include "primitives/gather.hpp"

namespace upsweep::core {
namespace {

// Wider sums are not raked: one fills much of a cache sector, so their loads coalesce anyway.
constexpr std::uint32_t most_raked_bytes = 16;

// A short tile loads each element into a register of its own, so bytes get no more than halves do.
constexpr std::uint32_t least_held_bytes = 2;

Fold without_initial(Fold fold) {
  fold.initial = {};
  return fold;
}

// A route's items are words, so a tile would hold half as many 64-bit sums. It pays once for its
// look-back or its barriers, so they get up to twice the words.
Route widened(const Planner& planner, Route route) {
  route.items = std::max(route.items, std::min(2 * route.items, planner.policy().wide_scan_items));
  return route;
}

std::uint32_t window_of(const Planner& planner, const Algebra& algebra, const Route& route) {
  return algebra.sum_bytes() > 4 ? std::min(route.window, planner.policy().wide_sum_window)
                                 : route.window;
}

// Reduces each tile. Returns the level above, whose input is their totals.
Fold reduce_tiles(Planner& planner, const FoldTile& tile, const Fold& fold) {
  const Extent tiles = fold.count.tiles(tile.size());
  const Array totals = planner.scratch(fold.algebra.sum_bytes(), tiles.capacity);
  planner.dispatch("reduce tiles",
                   tile.launch("kernels/reduce", without_initial(fold)).write("output", totals),
                   {fold.count, tile.size()});
  return {fold.algebra, totals, tiles, fold.initial, fold.user, 0, {}, true};
}

Launch scan_launch(const FoldTile& tile, const Fold& fold, const ScanOutput& output) {
  Launch launch = tile.launch("kernels/scan", fold);
  return launch.flag("EXCLUSIVE", output.exclusive)
      .flag("ONLY_TOTAL", false)
      .flag("VECTORS_OF_WORDS", tile.vector == 4 && output.elements.bytes == 4)
      .choose("tile/prefix", "lone")
      .write("output", output.elements, tile.vector)
      .write("total", output.total);
}

// Even no elements have a total.
Grid scan_grid(const FoldTile& tile, const Fold& fold, const ScanOutput& output) {
  return {fold.count, tile.size(), output.total ? 1U : 0U};
}

// Makes `first` save the heads that it finds, and returns the same fold with those.
Fold with_saved_heads(Planner& planner, const FoldTile& tile, Fold& first) {
  Fold second = first;
  if (!first.saves_heads) return second;
  const Array saved =
      planner.scratch(4, ceil_div(first.count.capacity, tile.size()) * tile.route.threads);
  first.heads = [find = first.heads, saved](Launch& launch) {
    find(launch);
    launch.write("heads", saved);
  };
  second.heads = [saved](Launch& launch) {
    launch.choose("tile/heads", "saved").read("heads", saved);
  };
  return second;
}

// Most of a lone workgroup's time goes to fetching its code, which more threads keep short. A raked
// tile needs no more memory for them, and any device has room for a short sum from each.
FoldTile spread(const Planner& planner, FoldTile tile, const Fold& fold) {
  if (tile.module != "raked" && fold.algebra.sum_bytes() > 8) return tile;
  const std::uint32_t most = planner.threads(planner.policy().streaming_threads);
  for (; tile.rows % 2 == 0 && tile.route.threads * 2 <= most; tile.rows /= 2)
    tile.route.threads *= 2;
  return tile;
}

void scan_hierarchically(Planner& planner, const FoldTile& tile, Fold given, ScanOutput output) {
  if (tile.stands_alone(given)) {
    const FoldTile lone = given.input_is_sums ? spread(planner, tile, given) : tile;
    return planner.dispatch("scan tile", scan_launch(lone, given, output),
                            scan_grid(lone, given, output));
  }
  const Fold fold = with_saved_heads(planner, tile, given);
  // Where the order of a fold cannot matter, the first step takes the quickest.
  FoldTile first = tile;
  if (fold.algebra.reduces_by == "unordered" && !fold.algebra.segmented && !tile.monotone)
    first.module = "unordered";
  const Fold upper = reduce_tiles(planner, first, given);
  if (are_few(planner, tile.route, upper.count)) {
    Launch launch = scan_launch(tile, fold, output);
    add_totals(planner, launch, upper.input);
    return planner.dispatch("scan tiles", std::move(launch), scan_grid(tile, fold, output));
  }
  const Array total = std::exchange(output.total, {});
  {
    const Planner::Scope scope{planner, "totals"};
    scan_hierarchically(planner, tile, upper, {upper.input, total, true});
  }
  planner.dispatch("scan tiles",
                   scan_launch(tile, without_initial(fold), output)
                       .choose("tile/prefix", "carried")
                       .read("carries", upper.input)
                       .read("last_carry", tile.monotone ? total : Array{}),
                   {fold.count, tile.size()});
}

void reduce_level(Planner& planner, const Fold& fold, const Array& output) {
  // A thread that folds as it loads holds no more than what is stored.
  const std::string_view module = fold.algebra.reduces_by;
  Route route = scan_route(planner, fold.algebra, Workload::reduce, fold.count.capacity,
                           Algorithm::automatic);
  if (module == "extreme" && fold.input_is_sums) route = widened(planner, route);
  if (module == "unordered" && fold.input.bytes < 4) {
    route.items = std::min(route.items, planner.policy().elements_in_flight * least_held_bytes / 4);
  }
  const std::uint32_t held = module == "extreme" ? round_up(fold.input.bytes, 4) : fold.input.bytes;
  FoldTile tile{route, fold, module == "scanned" ? fold.algebra.sum_bytes() : held};
  tile.module = module;
  Launch launch = tile.launch("kernels/reduce", fold).write("output", output);
  planner.require_storage_buffers(launch, 0);
  if (fold.count.capacity <= tile.size()) {
    return planner.dispatch("reduce tile", std::move(launch), {fold.count, tile.size(), 1});
  }
  const Fold upper = reduce_tiles(planner, tile, fold);
  const Planner::Scope scope{planner, "totals"};
  reduce_level(planner, upper, output);
}

// Shuffles are the quickest way only for plain sums: heads double them, and they cannot keep a
// rounded sum from falling.
FoldTile scan_tile(const Planner& planner, const Fold& fold, Algorithm algorithm) {
  const Policy& policy = planner.policy();
  const Algebra& algebra = fold.algebra;
  const std::uint32_t bytes = algebra.sum_bytes();
  const auto route_for = [&](const MemoryNeed& more) {
    return scan_route(planner, algebra, Workload::scan, fold.count.capacity, algorithm, more);
  };
  const bool shuffles =
      planner.target().device().subgroups && !algebra.segmented && !algebra.rounds;
  if (shuffles || bytes > most_raked_bytes) {
    const Route route = route_for({});
    const bool widens = route.algorithm == Algorithm::single_pass &&
                        algebra.reduces_by == "unordered" && !algebra.compares && bytes == 8;
    return {widens ? widened(planner, route) : route, fold, bytes};
  }

  const auto raking_words = [&](const Route& r) {
    const std::uint32_t rows = FoldTile{r, fold, bytes}.rows;
    return rows * (r.threads + r.threads / 16 + 1) * workgroup_words(bytes);
  };
  Route route = route_for(raking_words);
  const std::uint32_t words = std::min(route.threads * route.items, policy.raked_words);
  if (route.algorithm == Algorithm::hierarchical)
    route.threads = std::min(route.threads, policy.raked_threads);
  route.items = std::min(words / route.threads, std::max(route.items, 32U));
  const bool adds_doubles = algebra.rounds && algebra.value_bytes == 8;
  if (adds_doubles && !planner.target().native_doubles()) {
    route.items = std::min(route.items, policy.software_double_items);
  } else if (adds_doubles && route.algorithm == Algorithm::single_pass) {
    Route wide = route;
    wide.threads = planner.threads(round_down(policy.double_threads, least_threads));
    wide.items = policy.double_items;
    const std::uint32_t needed = scan_words(planner, algebra, wide) + raking_words(wide);
    if (needed * 4 <= planner.target().device().max_workgroup_bytes) route = wide;
  }
  FoldTile tile{route, fold, bytes};
  tile.module = "raked";
  tile.monotone = algebra.rounds;
  return tile;
}

} // namespace

FoldTile::FoldTile(const Route& shape, const Fold& fold, std::uint32_t bytes)
    : route(shape), vector(packed_vector_length(std::max(std::min(fold.algebra.value_bytes, bytes),
                                                         fold.algebra.stored_bytes))),
      rows(std::max(route.items * 4 /
                        (vector * std::max({bytes, fold.algebra.stored_bytes, least_held_bytes})),
                    1U)) {}

bool FoldTile::stands_alone(const Fold& fold) const {
  return fold.count.capacity <= size() || (fold.row_length != 0 && size() % fold.row_length == 0);
}

Launch FoldTile::launch(std::string kernel, const Fold& fold) const {
  Launch launch{std::move(kernel), route.threads};
  launch.with(fold.algebra.shader)
      .constant("VECTOR", vector)
      .constant("ROWS", rows)
      .constant("ITEMS", rows * vector)
      .choose("tile/fold", module)
      .flag("MONOTONE", monotone)
      .flag("ONLY_TOTAL", true)
      .flag("EXCLUSIVE", false)
      .flag("INPUT_IS_SUMS", fold.input_is_sums || fold.algebra.stores_sums)
      .read("input", fold.input, vector)
      .read("initial", fold.initial)
      .param("first_index", fold.first_index);
  if (monotone) launch.param("one", std::bit_cast<std::uint32_t>(1.0F));
  fold.user.attach(launch);
  if (fold.heads) fold.heads(launch);
  return launch;
}

std::uint32_t scan_words(const Planner& planner, const Algebra& algebra, const Route& route) {
  const std::uint32_t words = workgroup_words(algebra.sum_bytes());
  const bool looks_back = route.algorithm == Algorithm::single_pass;
  const std::uint32_t status_words = looks_back ? algebra.sum_bytes() + 1 : 0;
  return workgroup_scan_words(planner.target(), route.threads, words) +
         window_of(planner, algebra, route) * (words + status_words) + words + 64;
}

Route scan_route(const Planner& planner, const Algebra& algebra, Workload workload,
                 std::uint32_t capacity, Algorithm forced, const MemoryNeed& more) {
  return choose_route(planner.target(), workload, capacity, forced, [&](const Route& r) {
    return scan_words(planner, algebra, r) + (more ? more(r) : 0);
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
  const std::uint32_t step = std::max(planner.policy().fold_step_bytes / algebra.sum_bytes(), 1U);
  const std::uint32_t window = window_of(planner, algebra, route);
  launch.choose("tile/prefix", "look_back")
      .constant("WINDOW", window)
      .constant("FOLD_STEP", std::gcd(window, std::bit_floor(step)))
      .constant("MAX_SPINS", route.spins)
      .flag("MAY_ROUND", algebra.may_round)
      .constant("STATUS_SIZE", used_bytes / 4)
      .constant("LOOKS", ceil_div(window * used_bytes / 4, route.threads))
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
  // A fallback reads other tiles' input, which they would have overwritten. And the first step of a
  // hierarchy reads only each tile's last segment, which costs less than a look-back.
  if (same_place(fold.input, output.elements) || fold.heads) algorithm = Algorithm::hierarchical;
  const FoldTile tile = scan_tile(planner, fold, algorithm);
  planner.describe({tile.route.algorithm});
  // Several tiles get their prefixes through one more buffer.
  planner.require_storage_buffers(scan_launch(tile, fold, output), 1);
  if (tile.route.algorithm != Algorithm::single_pass || tile.stands_alone(fold)) {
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
