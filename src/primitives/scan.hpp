#pragma once

#include <cstdint>

#include "primitives/algebra.hpp"

namespace upsweep::core {

/// What a scan and a reduction both read.
struct Fold {
  const Algebra& algebra;
  Array input;
  Extent count;
  Array initial;
  UserCode::Inputs user;
  std::uint32_t first_index = 0;
  bool input_is_values = false; ///< As in the upper levels of a hierarchy.
};

struct ScanOutput {
  Array elements; ///< May be the input.
  Array total;
  bool exclusive = false;
};

void plan_scan(Planner& planner, const Fold& fold, const ScanOutput& output,
               Algorithm algorithm = Algorithm::automatic);

void plan_reduce(Planner& planner, const Fold& fold, const Array& output);

} // namespace upsweep::core
