#pragma once

#include <algorithm>
#include <cstdint>

#include "core/planner.hpp"
#include "primitives/copy.hpp"

namespace upsweep::core {

/// Enough workgroups to fill a large GPU, for kernels that pay for each at its end.
inline Grid visiting_grid(const Extent& count, std::uint32_t chunk, std::uint32_t threads) {
  return {count, chunk, 0, 264 * 1024 / threads};
}

/// Gives a launch what tile/visit.wgsl needs, and returns the elements in a chunk. Without
/// `vectors` a visit may start anywhere.
inline std::uint32_t add_visit(Launch& launch, std::uint32_t threads, const Array& input,
                               bool vectors = true) {
  const std::uint32_t run = vectors ? vector_length(input.bytes) : 1;
  const std::uint32_t rows = std::clamp(16 / (run * input.words()), 1U, vectors ? 8U : 4U);
  launch.constant("VECTOR", run).constant("ROWS", rows).read("input", input, run);
  return threads * rows * run;
}

/// The same for an input that `generate` makes, in runs of 4 words.
inline std::uint32_t add_visit(Launch& launch, std::uint32_t threads, const Attachment& generate) {
  generate(launch.constant("VECTOR", 4).constant("ROWS", 1).constant("INPUT_WORDS", 1));
  return threads * 4;
}

} // namespace upsweep::core
