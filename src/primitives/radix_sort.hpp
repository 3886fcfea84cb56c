#pragma once

#include "primitives/radix_tile.hpp"

namespace upsweep::core {

void plan_sort(Planner& planner, const SortJob& job);

} // namespace upsweep::core
