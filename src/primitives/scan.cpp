// Scan and reduce. They share a tile, and a hierarchical scan starts as a reduction.

#include "primitives/scan.hpp"

#include <algorithm>

#include "core/routing.hpp"
#include "primitives/copy.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"

namespace upsweep {
namespace core {
namespace {

// Tiles that share a cache line slow each other's look-back.
constexpr std::uint32_t cache_line_bytes = 128;

// The shape of tile/scan.wgsl's tile. A route's items are words here: wider values get fewer.
struct Tile {
  Route route;
  std::uint32_t run = 1;
  std::uint32_t rows = 1;

  Tile(const Planner& planner, const Fold& fold, Workload workload, Algorithm forced) {
    const Target& target = planner.target();
    const std::uint32_t words = fold.algebra.value_bytes / 4;
    route = choose_route(target, workload, fold.count.capacity, forced, [&](const Route& r) {
      return workgroup_scan_words(target, r.threads, words) + (r.window + 1) * (words + 4) + 16;
    });
    const std::uint32_t bytes = std::max(fold.algebra.value_bytes, fold.algebra.stored_bytes);
    run = vector_run(bytes);
    rows = std::max(route.items * 4 / (run * bytes), 1U);
  }

  std::uint32_t size() const { return route.threads * rows * run; }

  Launch launch(std::string kernel, const Fold& fold) const {
    const bool is_values = fold.input_is_values || fold.algebra.stores_values;
    Launch launch{std::move(kernel), route.threads};
    launch.with(fold.algebra.shader)
        .constant("RUN", run)
        .constant("ROWS", rows)
        .flag("INPUT_IS_VALUES", is_values)
        .read("input", fold.input, run)
        .read("initial", fold.initial)
        .param("first_index", fold.first_index);
    fold.user.attach(launch);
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
  const Array totals = planner.scratch(fold.algebra.value_bytes, tiles.capacity);
  planner.dispatch("reduce tiles",
                   tile.launch("reduce", without_initial(fold)).write("output", totals),
                   {fold.count, tile.size()});
  return {fold.algebra, totals, tiles, fold.initial, fold.user, 0, true};
}

Launch scan_launch(const Tile& tile, const Fold& fold, const ScanOutput& output) {
  Launch launch = tile.launch("scan", fold);
  launch.flag("EXCLUSIVE", output.exclusive)
      .write("output", output.elements, tile.run)
      .write("total", output.total);
  return launch;
}

// Even no elements have a total.
Grid scan_grid(const Tile& tile, const Fold& fold, const ScanOutput& output) {
  return {fold.count, tile.size(), output.total ? 1U : 0U};
}

void scan_hierarchically(Planner& planner, const Tile& tile, const Fold& fold,
                         const ScanOutput& output) {
  if (fold.count.capacity <= tile.size()) {
    return planner.dispatch("scan tile", scan_launch(tile, fold, output),
                            scan_grid(tile, fold, output));
  }
  const Fold upper = reduce_tiles(planner, tile, fold);
  {
    const Planner::Scope scope{planner, "totals"};
    scan_hierarchically(planner, tile, upper, {upper.input, output.total, true});
  }
  planner.dispatch("scan tiles",
                   scan_launch(tile, without_initial(fold), {output.elements, {}, output.exclusive})
                       .read("carries", upper.input),
                   {fold.count, tile.size()});
}

void scan_in_one_pass(Planner& planner, const Tile& tile, const Fold& fold,
                      const ScanOutput& output) {
  const Extent tiles = fold.count.tiles(tile.size());
  const std::uint32_t used_bytes = fold.algebra.value_bytes * 4;
  Array status = planner.scratch(round_up(used_bytes, cache_line_bytes), tiles.capacity);
  status.bytes = used_bytes;
  plan_fill(planner, "clear", status, tiles);
  planner.dispatch("single pass",
                   scan_launch(tile, fold, output)
                       .constant("WINDOW", tile.route.window)
                       .constant("MAX_SPINS", tile.route.spins)
                       .atomic("status", status),
                   scan_grid(tile, fold, output));
}

void reduce_level(Planner& planner, const Tile& tile, const Fold& fold, const Array& output) {
  if (fold.count.capacity <= tile.size()) {
    return planner.dispatch("reduce tile", tile.launch("reduce", fold).write("output", output),
                            {fold.count, tile.size(), 1});
  }
  const Fold upper = reduce_tiles(planner, tile, fold);
  const Planner::Scope scope{planner, "totals"};
  reduce_level(planner, tile, upper, output);
}

template <class Args> class FoldProgram : public Program<Args> {
public:
  explicit FoldProgram(Algebra algebra) : algebra_(std::move(algebra)) {}

  void plan_check(Planner& planner) const override {
    algebra_.user.plan_check(planner, algebra_.shader);
  }

protected:
  Fold check(Planner& planner, const Args& args, const View& per_element) const {
    const Extent count = planner.count(
        args.count, {{args.input, algebra_.stored_bytes}, {per_element, algebra_.value_bytes}});
    return {algebra_,
            planner.input("input", args.input, algebra_.stored_bytes, count.capacity),
            count,
            planner.scalar("initial", args.initial, algebra_.value_bytes, algebra_.value_type),
            algebra_.user.check(planner, args.wgsl),
            args.first_index};
  }

private:
  Algebra algebra_;
};

class ScanProgram final : public FoldProgram<ScanArgs> {
public:
  ScanProgram(Algebra algebra, const ScanDescriptor& descriptor)
      : FoldProgram(std::move(algebra)), exclusive_(descriptor.exclusive),
        algorithm_(descriptor.algorithm) {}

  void plan(Planner& planner, const ScanArgs& args) const override {
    const Fold fold = check(planner, args, args.output);
    const std::uint32_t bytes = fold.algebra.value_bytes;
    const ScanOutput output{
        planner.output("output", args.output, bytes, fold.count.capacity, fold.input),
        planner.optional_output("total", args.total, bytes, 1), exclusive_};
    if (planner.ok()) plan_scan(planner, fold, output, algorithm_);
  }

private:
  bool exclusive_;
  Algorithm algorithm_;
};

class ReduceProgram final : public FoldProgram<ReduceArgs> {
public:
  using FoldProgram::FoldProgram;

  void plan(Planner& planner, const ReduceArgs& args) const override {
    const Fold fold = check(planner, args, {});
    const Array output = planner.output("output", args.output, fold.algebra.value_bytes, 1);
    if (planner.ok()) plan_reduce(planner, fold, output);
  }
};

} // namespace

void plan_scan(Planner& planner, const Fold& fold, const ScanOutput& output, Algorithm algorithm) {
  const Planner::Scope scope{planner, "scan"};
  // A fallback reads other tiles' input, which they would have overwritten.
  if (same_place(fold.input, output.elements)) algorithm = Algorithm::hierarchical;
  const Tile tile{planner, fold, Workload::scan, algorithm};
  planner.describe({tile.route.algorithm});
  if (tile.route.algorithm == Algorithm::single_pass && fold.count.capacity > tile.size()) {
    scan_in_one_pass(planner, tile, fold, output);
  } else {
    scan_hierarchically(planner, tile, fold, output);
  }
}

void plan_reduce(Planner& planner, const Fold& fold, const Array& output) {
  const Planner::Scope scope{planner, "reduce"};
  reduce_level(planner, {planner, fold, Workload::reduce, Algorithm::automatic}, fold, output);
}

} // namespace core

ProgramResult<ScanArgs> make_program(const core::Target& /*target*/, const ScanDescriptor& d) {
  if (d.algorithm != Algorithm::automatic && !core::serves(d.algorithm, Workload::scan)) {
    return Error{ErrorCode::invalid_argument,
                 "algorithm: a scan takes auto, single-pass or hierarchical"};
  }
  auto algebra = core::Algebra::create(d.type, d.op, d.monoid, d.transform, d.wgsl);
  if (!algebra) return algebra.error();
  return {std::make_shared<const core::ScanProgram>(std::move(*algebra), d)};
}

ProgramResult<ReduceArgs> make_program(const core::Target& /*target*/, const ReduceDescriptor& d) {
  auto algebra = core::Algebra::create(d.type, d.op, d.monoid, d.transform, d.wgsl);
  if (!algebra) return algebra.error();
  return {std::make_shared<const core::ReduceProgram>(std::move(*algebra))};
}

} // namespace upsweep
