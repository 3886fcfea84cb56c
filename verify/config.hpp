#pragma once

#include <cstdint>
#include <string>

#include "verify/case.hpp"
#include "verify/random.hpp"

namespace upsweep::verify {

enum class Layout : std::uint8_t {
  aligned, ///< Each view in its own buffer, at a multiple of 16 bytes, between guards.
  shifted, ///< The same, one word or one narrow element further.
  strided, ///< With a guard after every element.
  arena,   ///< All views of a call side by side in one buffer.
  exact,   ///< Each view is a whole buffer.
};

/// All that chooses a call's kernels. Compiling them takes far longer than running them, so many
/// calls share a config, and differ in length, count source, data, bit range, bins and segments.
struct CallConfig {
  Kind kind = Kind::copy;
  Type type = Type::u32;
  std::uint32_t payload = 0; ///< Bytes of a value that is only moved, or of a moved element.
  SortOutput output = SortOutput::keys;
  Op op = Op::add;
  Binning binning = Binning::bit_field;
  Algorithm algorithm = Algorithm::automatic;
  bool other_way = false; ///< Descending, exclusive, partition, smallest, or a closed last bin.
  bool snippet = false;   ///< A predicate, computed keys, or a monoid that does not commute.
  bool extras = false;    ///< With the optional arguments.
  bool rows = false;      ///< Rows instead of offsets, or instead of one array.
  bool in_place = false;
  Layout layout = Layout::aligned;
  bool nan_last = false;
};

/// Any config that the primitive takes.
CallConfig random_config(Kind kind, Random& random);

/// At least half of the bytes that any one binding of the config's calls needs for each element.
std::uint32_t widest_element(const CallConfig& config);

std::string describe(const CallConfig& config);

} // namespace upsweep::verify
