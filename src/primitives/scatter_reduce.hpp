#pragma once

#include "primitives/binning.hpp"
#include "primitives/implementation.hpp"

namespace upsweep::core {

/// A histogram with weights is a scatter-reduce whose indices are its samples' bins.
Result<Implementation> implement_weighted(const HistogramDescriptor& d, const BinRule& rule);

} // namespace upsweep::core
