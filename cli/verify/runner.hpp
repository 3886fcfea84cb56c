#pragma once

#include "upsweep/host/device.hpp"
#include "verify/case.hpp"

namespace upsweep::verify {

/// Runs a case with one upload, one submit and one readback. The error is its first difference,
/// or why it did not run. `device` has the case's Setting.
Status run_case(const host::Device& device, const Case& test);

} // namespace upsweep::verify
