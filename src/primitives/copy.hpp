#pragma once

#include <cstdint>
#include <string_view>

#include "core/planner.hpp"

namespace upsweep::core {

/// The most bytes in an element that is only moved.
inline constexpr std::uint32_t max_payload_bytes = 65536;

/// Refuses a size that is not a multiple of 4, or is too large. Zero passes.
Status check_payload(std::string_view name, Payload payload);

/// The same for an element that must have a size, and may also have 1 or 2 bytes.
Status check_element(Payload element);

/// Elements that make a 16-byte vector, or 1.
inline std::uint32_t vector_length(std::uint32_t bytes) {
  return bytes == 4 || bytes == 8 ? 16 / bytes : 1;
}

/// The same, for a kernel that can hold up to 16 narrow elements.
inline std::uint32_t packed_vector_length(std::uint32_t bytes) {
  return bytes < 4 ? 16 / bytes : vector_length(bytes);
}

/// The elements that a thread of tile/map.wgsl moves together, from the sizes of the output's and
/// of the widest array's.
std::uint32_t map_vector_length(std::uint32_t output_bytes, std::uint32_t widest_bytes);

/// Dispatches a kernel that includes tile/map.wgsl, and reads `input_words` for each element.
void plan_map(Planner& planner, std::string_view label, Launch launch, const Array& output,
              const Extent& count, std::uint32_t input_words, std::uint32_t vector);

/// Elements of both have the same words; narrow ones are widened or cut.
void plan_copy(Planner& planner, std::string_view label, const Array& input, const Array& output,
               const Extent& count);

/// `input`, or a copy of it in scratch if it is `output` too.
Array copy_if_in_place(Planner& planner, const Array& input, const Array& output,
                       const Extent& count);

/// Zeroes at least the first `count` elements of scratch.
void plan_clear(Planner& planner, const Array& scratch, const Extent& count);

/// Sets every word of element i to `word + i * step`.
void plan_fill(Planner& planner, std::string_view label, const Array& output, const Extent& count,
               std::uint32_t word = 0, std::uint32_t step = 0);

} // namespace upsweep::core
