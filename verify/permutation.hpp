#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace upsweep::verify {

using PhiloxBlock = std::array<std::uint32_t, 4>;

/// Philox4x32-10.
PhiloxBlock philox(PhiloxBlock counter, std::uint64_t seed);

/// The documented definition of the random permutation, by two sorts.
std::vector<std::uint32_t> defined_permutation(std::uint32_t n, std::uint64_t seed);

} // namespace upsweep::verify
