#pragma once

// The header of NumPy's .npy format, versions 1 to 3, for vectors. No I/O.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/result.hpp"
#include "upsweep/type.hpp"

namespace upsweep::cli {

/// A dtype whose elements are plain bytes.
struct Dtype {
  std::string descr;        ///< As the header spells it: "<f4".
  std::uint32_t size = 0;   ///< Bytes an element; at least one.
  std::optional<Type> type; ///< Set if the library has this type.
  bool big_endian = false;
};

/// The lengths of a vector's axes: all but one are 1, as in a column (n, 1).
using Shape = std::vector<std::uint64_t>;

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  Dtype dtype;
  Shape shape;
  std::uint64_t count = 0;
  std::size_t data_offset = 0; ///< The data follow the header directly.
};

/// The parser needs no more than this much of a file.
inline constexpr std::size_t longest_npy_header = 1U << 17U;

/// Parses the header in `start`, the first bytes of a file of `file_size` bytes. Any bytes are
/// safe. On success the file is long enough for all the elements.
Result<NpyHeader> parse_npy_header(std::string_view start, std::uint64_t file_size);

std::string format_npy_header(const Dtype& dtype, const Shape& shape);

} // namespace upsweep::cli
