#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "core/arithmetic.hpp"
#include "upsweep/view.hpp"

namespace upsweep::core {

/// A number of elements, known now or only when the call runs. Planners size things by `capacity`
/// and need not care which.
struct Extent {
  /// Takes a number n to ceil(n / divisor) * multiplier.
  struct Step {
    std::uint32_t divisor = 1;
    std::uint32_t multiplier = 1;
  };

  std::uint32_t capacity = 0;
  std::optional<std::uint32_t> gpu; ///< Which of the Planner's GPU counts it follows.
  std::array<Step, 3> steps;        ///< From that count to this number.
  std::uint32_t last_step = 0;

  /// The number of tiles of `size` elements, the last one possibly partial. It may follow times()
  /// twice at most.
  Extent tiles(std::uint32_t size) const {
    Extent result = *this;
    result.capacity = ceil_div(capacity, size);
    if (steps[last_step].multiplier != 1) ++result.last_step;
    std::uint32_t& by = result.steps.at(result.last_step).divisor;
    by = static_cast<std::uint32_t>(std::min<std::uint64_t>(std::uint64_t{by} * size, ~0U));
    return result;
  }

  /// Requires that the product fits.
  Extent times(std::uint32_t factor) const {
    Extent result = *this;
    result.capacity *= factor;
    result.steps[last_step].multiplier *= factor;
    return result;
  }
};

/// The workgroups of a dispatch: one for each `tile` elements of `extent`, within bounds.
struct Grid {
  Extent extent;
  std::uint32_t tile = 1;
  std::uint32_t min_groups = 0;
  std::uint32_t max_groups = ~0U;

  std::uint32_t groups() const {
    return std::clamp(ceil_div(extent.capacity, tile), min_groups, max_groups);
  }
};

} // namespace upsweep::core
