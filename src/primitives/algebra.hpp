#pragma once

#include <cstdint>
#include <optional>

#include "core/user_code.hpp"
#include "upsweep/monoid.hpp"

namespace upsweep::core {

/// A monoid, and how stored elements become its values, as WGSL for value/sum.wgsl and
/// tile/load.wgsl.
struct Algebra {
  Shader shader; ///< Includes the user's code.
  std::uint32_t value_bytes = 4;
  std::uint32_t stored_bytes = 4;
  bool stores_sums = true; ///< Whether a stored element is a Sum as it is.
  bool segmented = false;
  bool compares = false; ///< Whether it is a built-in min, max, argmin or argmax.
  bool rounds = false;   ///< Whether it is the built-in addition of floats.
  bool may_round = true; ///< Whether the grouping of its operands may show in a result.
  /// The file of tile/fold that a reduction takes. Some need a monoid that commutes exactly.
  std::string_view reduces_by = "scanned";

  std::uint32_t sum_bytes() const { return value_bytes + (segmented ? 4 : 0); }

  static Result<Algebra> create(Type type, Op op, const std::optional<Monoid>& monoid = {},
                                const Transform& transform = {}, const SnippetScope& scope = {},
                                bool segmented = false);
};

/// Addition of u32, which kernels that count scan with.
const Algebra& word_sum();

/// The most words that a value takes in workgroup memory, where vectors may pad it to 16 bytes.
inline std::uint32_t workgroup_words(std::uint32_t bytes) {
  return bytes <= 8 ? bytes / 4 : round_up(bytes / 4, 4);
}

/// Words of workgroup memory that a workgroup scan needs for values of `words` words.
std::uint32_t workgroup_scan_words(const Target& target, std::uint32_t threads,
                                   std::uint32_t words);

} // namespace upsweep::core
