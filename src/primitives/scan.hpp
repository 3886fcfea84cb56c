#pragma once

#include <cstdint>

#include "primitives/algebra.hpp"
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
  Attachment heads; ///< A module of tile/heads and its ports, if the algebra is segmented.
  bool input_is_sums = false; ///< As in the upper levels of a hierarchy.
};

struct ScanOutput {
  Array elements; ///< May be the input.
  Array total;
  bool exclusive = false;
  Attachment sink; ///< Instead of `elements`: the ports of tile/sink/totals.wgsl.
};

void plan_scan(Planner& planner, const Fold& fold, const ScanOutput& output,
               Algorithm algorithm = Algorithm::automatic);

void plan_reduce(Planner& planner, const Fold& fold, const Array& output);

/// The route for a kernel that scans tiles under the algebra.
Route scan_route(const Planner& planner, const Algebra& algebra, Workload workload,
                 std::uint32_t capacity, Algorithm forced);

/// Clears the status of `tiles` tiles, and gives the launch what tile/prefix/look_back.wgsl needs.
void add_look_back(Planner& planner, Launch& launch, const Algebra& algebra, const Route& route,
                   const Extent& tiles);

/// Whether each tile can fold the totals before it, which saves the dispatch that would scan them.
bool are_few(const Planner& planner, const Route& route, const Extent& tiles);
/// Gives a launch those totals, for tile/prefix/folded.wgsl.
void add_totals(const Planner& planner, Launch& launch, const Array& totals);

/// A program that folds its input under an algebra.
template <class Args> class FoldProgram : public Program<Args> {
public:
  explicit FoldProgram(Algebra algebra) : algebra_(std::move(algebra)) {}

  void plan_check(Planner& planner) const override {
    algebra_.user.plan_check(planner, algebra_.shader);
  }

protected:
  const Algebra& algebra() const { return algebra_; }

  Fold read(Planner& planner, std::string_view name, const View& input, const Extent& count,
            const SnippetArgs& wgsl) const {
    return {algebra_,
            planner.input(name, input, algebra_.stored_bytes, count.capacity),
            count,
            {},
            algebra_.user.check(planner, wgsl)};
  }

private:
  Algebra algebra_;
};

/// Makes a FoldProgram from any descriptor that has a monoid's fields.
template <class P, class Descriptor, class... Extra>
ProgramResult<typename Descriptor::Args> make_fold_program(const Descriptor& d, bool segmented,
                                                           const Extra&... extra) {
  auto algebra = Algebra::create(d.type, d.op, d.monoid, d.transform, d.wgsl, segmented);
  if (!algebra) return algebra.error();
  return {std::make_shared<const P>(std::move(*algebra), extra...)};
}

} // namespace upsweep::core
