#pragma once

#include <cstdint>

#include "primitives/algebra.hpp"
#include "primitives/implementation.hpp"
#include "tuning/routing.hpp"

namespace upsweep::core {

/// What a scan and a reduction both read.
struct Fold {
  const Algebra& algebra;
  Array input;
  Extent count;
  Array initial;
  UserCode::Inputs user;
  std::uint32_t first_index = 0;
  Attachment heads;             ///< For a segmented algebra: a module of tile/heads, with ports.
  bool input_is_sums = false;   ///< As in the upper levels of a hierarchy.
  std::uint32_t row_length = 0; ///< If the segments are rows.
  bool saves_heads = false;     ///< Whether `heads` can write them to a port of that name.
};

struct ScanOutput {
  Array elements; ///< May be the input.
  Array total;
  bool exclusive = false;
};

/// The shape of tile/load.wgsl's tile. A route's items are words here: wider values get fewer.
struct FoldTile {
  Route route;
  std::uint32_t vector = 1;
  std::uint32_t rows = 1;
  std::string_view module = "scanned"; ///< Of tile/fold.
  bool monotone = false;               ///< As tile/monotone.wgsl defines it.

  /// A thread holds `bytes` for each element.
  FoldTile(const Route& shape, const Fold& fold, std::uint32_t bytes);

  std::uint32_t size() const { return route.threads * rows * vector; }
  /// Whether nothing carries from one tile into another.
  bool stands_alone(const Fold& fold) const;
  Launch launch(std::string kernel, const Fold& fold) const;
};

void plan_scan(Planner& planner, const Fold& fold, const ScanOutput& output,
               Algorithm algorithm = Algorithm::automatic);

void plan_reduce(Planner& planner, const Fold& fold, const Array& output);

/// Words of workgroup memory for a workgroup scan and a look-back.
std::uint32_t scan_words(const Planner& planner, const Algebra& algebra, const Route& route);

/// The route for a kernel that scans tiles under the algebra, and may need `more` workgroup memory.
Route scan_route(const Planner& planner, const Algebra& algebra, Workload workload,
                 std::uint32_t capacity, Algorithm forced, const MemoryNeed& more = {});

/// Clears the status of `tiles` tiles, and gives the launch what tile/prefix/look_back.wgsl needs.
void add_look_back(Planner& planner, Launch& launch, const Algebra& algebra, const Route& route,
                   const Extent& tiles);

/// Whether each tile can fold the totals before it, which saves the dispatch that would scan them.
bool are_few(const Planner& planner, const Route& route, const Extent& tiles);
/// Gives a launch those totals, for tile/prefix/folded.wgsl.
void add_totals(const Planner& planner, Launch& launch, const Array& totals);

/// Implements a descriptor that has a monoid's fields. `plan` is called as
/// `plan(planner, args, call, fold)`, with a Fold of the Args' member `input`.
template <class Descriptor, class Args, class Plan>
Result<Implementation> implement_fold(const Descriptor& d, View Args::* input, bool segmented,
                                      const Plan& plan) {
  const auto algebra = Algebra::create(d.type, d.op, d.monoid, d.transform, d.wgsl, segmented);
  if (!algebra) return algebra.error();
  return planned_by<Args>(
      [algebra = *algebra, input, plan](Planner& planner, const Args& args,
                                        const CheckedCall& call) {
        plan(planner, args, call,
             Fold{algebra, call[args.*input], call.count(), {}, call[args.wgsl]});
      },
      algebra->shader);
}

} // namespace upsweep::core
