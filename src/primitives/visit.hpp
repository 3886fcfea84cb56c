#pragma once

#include <algorithm>
#include <cstdint>

#include "core/planner.hpp"
#include "primitives/copy.hpp"

namespace upsweep::core {

/// Just enough workgroups to fill the GPU, for kernels that pay for each at its end.
inline Grid visiting_grid(const Planner& planner, const Extent& count, std::uint32_t chunk,
                          std::uint32_t threads) {
  return {count, chunk, 0, planner.policy().resident_threads / threads};
}

/// Gives a launch what tile/visit.wgsl needs, and returns the elements in a chunk. Without
/// `vectors` a visit may start anywhere, and neighbouring threads visit neighbours, which suits a
/// kernel that stores a word for each element.
inline std::uint32_t add_visit(const Planner& planner, Launch& launch, const Array& input,
                               bool vectors = true) {
  const std::uint32_t words = planner.policy().words_in_flight;
  const std::uint32_t length = vectors ? packed_vector_length(input.bytes) : 1;
  // Single elements take a register for each address too.
  const std::uint32_t rows =
      std::clamp(std::min(words * 4 / input.bytes, planner.policy().elements_in_flight) / length,
                 1U, words / (vectors ? 2 : 4));
  launch.constant("VECTOR", length)
      .constant("ROWS", rows)
      .flag("HAS_QUICK_VISIT", false)
      .read("input", input, length);
  return launch.threads() * rows * length;
}

/// The same for an input that `generate` makes, in vectors of 4 words.
inline std::uint32_t add_visit(Launch& launch, const Attachment& generate) {
  generate(launch.constant("VECTOR", 4)
               .constant("ROWS", 1)
               .constant("INPUT_WORDS", 1)
               .flag("HAS_QUICK_VISIT", false));
  return launch.threads() * 4;
}

} // namespace upsweep::core
