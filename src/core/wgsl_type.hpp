#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/result.hpp"
#include "upsweep/type.hpp"

namespace upsweep::core {

/// Where a WGSL type's scalars lie in a buffer, by the specification's rules of alignment.
struct WgslLayout {
  struct Scalar {
    std::string path; ///< From a value of the type: ".position[2]".
    std::string_view type;
    std::uint32_t word = 0;
  };

  std::vector<Scalar> scalars;
  std::uint32_t size = 0;
  std::uint32_t alignment = 4;

  /// Bytes from one element of an array to the next.
  std::uint32_t stride() const;
};

/// `type` is a type's name or "struct { ... }". It may use the structs, aliases and integer
/// constants of `declarations`. Types are made of u32, i32 and f32, and take at most 64 KiB.
Result<WgslLayout> wgsl_layout(std::string_view type, std::string_view declarations = {});

/// The Type that `type` names, such as "f16", unless `declarations` give the name another meaning.
std::optional<Type> number_named(std::string_view type, std::string_view declarations);

/// WGSL for `PREFIX_unpack(array<u32, N>) -> NAME` and `PREFIX_pack`, its inverse.
std::string wgsl_codec(const WgslLayout& layout, std::string_view name, std::string_view prefix);

} // namespace upsweep::core
