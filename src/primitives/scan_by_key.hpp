#pragma once

#include "primitives/key_order.hpp"
#include "primitives/scan.hpp"

namespace upsweep::core {

/// Scans each run of equal keys, under a segmented algebra.
void plan_scan_by_key(Planner& planner, const KeyOrder& key, const Array& keys, Fold fold,
                      const ScanOutput& output);

} // namespace upsweep::core
