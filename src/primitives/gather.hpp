#pragma once

#include "core/planner.hpp"

namespace upsweep::core {

/// output[i] = input[indices[i]], or zeros for an index past the input's length.
void plan_gather(Planner& planner, const Array& input, const Array& indices, const Array& output,
                 const Extent& count);

/// output[indices[i]] = input[i], unless the index is past the output's length. Where elements have
/// more than 4 bytes, no index may repeat.
void plan_scatter(Planner& planner, const Array& input, const Array& indices, const Array& output,
                  const Extent& count);

} // namespace upsweep::core
