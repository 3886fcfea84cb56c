#pragma once

#include <cstdint>
#include <string_view>

namespace upsweep::test {

/// What WebGPU counts against maxComputeWorkgroupStorageSize, if the kernel uses every workgroup
/// variable that it declares. Throws on WGSL that it does not understand.
std::uint32_t workgroup_bytes(std::string_view wgsl);

} // namespace upsweep::test
