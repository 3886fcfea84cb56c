#pragma once

#include <cstdint>
#include <optional>

#include "core/user_code.hpp"
#include "upsweep/monoid.hpp"

namespace upsweep::core {

/// A monoid, and how stored elements become its values, as WGSL for tile/source.wgsl.
struct Algebra {
  UserCode user;
  Shader shader; ///< Includes the user's code.
  std::uint32_t value_bytes = 4;
  std::uint32_t stored_bytes = 4;
  std::optional<Type> value_type; ///< If a value is a plain number.
  bool stores_values = true;      ///< Whether a stored element is a value as it is.

  static Result<Algebra> create(Type type, Op op, const std::optional<Monoid>& monoid = {},
                                const Transform& transform = {}, const SnippetScope& scope = {});
};

/// Addition of u32, which kernels that count scan with.
const Algebra& word_sum();

/// Words of workgroup memory that workgroup/scan.wgsl needs for values of `words` words.
std::uint32_t workgroup_scan_words(const Target& target, std::uint32_t threads,
                                   std::uint32_t words);

} // namespace upsweep::core
