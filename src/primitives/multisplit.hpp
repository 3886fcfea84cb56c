#pragma once

#include <cstdint>

#include "core/planner.hpp"
#include "primitives/key_order.hpp"

namespace upsweep::core {

/// Writes where each value of the keys' bit range starts, and where the last ends: one offset for
/// each element of `output`. The keys are sorted on that range, or are once `order` picks them.
/// A hybrid sort's `schedule` gets all its passes if a bucket has more than `room` keys.
void plan_bucket_offsets(Planner& planner, const KeyOrder& field, const Array& keys,
                         const Array& order, const Extent& count, const Array& output,
                         const Array& schedule = {}, std::uint32_t room = 0);

} // namespace upsweep::core
