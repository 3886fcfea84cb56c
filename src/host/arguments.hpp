#pragma once

// The sizes and checks of a host-array call's arguments.

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "host/round_trip.hpp"

namespace upsweep::host {

inline constexpr std::uint64_t index_size = sizeof(std::uint32_t);

template <class... Parts> Error invalid(const Parts&... why) {
  return {ErrorCode::invalid_argument, core::cat(why...)};
}

/// Element `i` of u32s at any alignment.
inline std::uint32_t index_at(Bytes indices, std::size_t i) {
  std::uint32_t index = 0;
  std::memcpy(&index, indices.data() + i * index_size, index_size);
  return index;
}

/// An array argument of a host-array call.
struct HostArray {
  std::string_view name;
  Input bytes;
  std::uint64_t count = 0; ///< The elements that it must hold.
  std::uint64_t element_size = 0;
  bool output = false;
  std::string_view in_place_of; ///< The input that an output may be exactly.
};

/// An output that may be left empty.
inline HostArray optional_output(std::string_view name, const Output& array, std::uint64_t count,
                                 std::uint64_t element_size, std::string_view in_place_of = {}) {
  return {name, array, array.empty() ? 0 : count, element_size, true, in_place_of};
}

/// Refuses an array of the wrong size, and an output that overlaps another array.
Status check_arrays(const std::vector<HostArray>& arrays);

// The rest is for descriptors that the Context has accepted.

/// Bytes from one `wgsl_type` to the next in an array, or `otherwise` if the type is empty.
std::uint64_t element_size(const std::string& wgsl_type, const SnippetScope& scope,
                           std::uint64_t otherwise);

/// The elements of any kind of scan or reduction.
struct FoldSizes {
  template <class Descriptor>
  explicit FoldSizes(const Descriptor& d)
      : indexed(!d.monoid && (d.op == Op::argmin || d.op == Op::argmax)) {
    const std::uint64_t operand =
        d.monoid ? element_size(d.monoid->type, d.wgsl, 0) : size_of(d.type);
    input = element_size(d.transform.input, d.wgsl, operand);
    result = indexed ? 2 * operand : operand; // An Indexed is padded to twice its value.
  }

  bool indexed;
  std::uint64_t input = 0;
  std::uint64_t result = 0;
};

/// The arrays that every kind of sort has, and a multisplit, for check_arrays().
template <class Descriptor, class Arrays>
std::vector<HostArray> keyed_arrays(const Descriptor& d, const Arrays& arrays,
                                    std::uint64_t key_size) {
  const std::uint64_t count = arrays.keys.size() / key_size;
  const bool keys_out = d.output != SortOutput::indices;
  const bool indices_out = d.output != SortOutput::keys;
  return {
      {"keys", arrays.keys, count, key_size},
      {"values", arrays.values, count, d.value.bytes},
      {"output_keys", arrays.output_keys, count, keys_out ? key_size : 0, true, "keys"},
      {"output_values", arrays.output_values, count, d.value.bytes, true, "values"},
      {"output_indices", arrays.output_indices, count, indices_out ? index_size : 0, true},
  };
}

/// Puts those arrays on the device.
template <class Descriptor, class Arrays>
typename Descriptor::Args keyed_args(RoundTrip& trip, const Descriptor& d, const Arrays& arrays,
                                     std::uint64_t key_size) {
  typename Descriptor::Args args;
  args.count = arrays.keys.size() / key_size;
  args.keys = trip.input(arrays.keys);
  if (d.value.bytes != 0) {
    args.values = trip.input(arrays.values);
    args.output_values = trip.output(arrays.output_values, args.values);
  }
  if (d.output != SortOutput::indices) {
    args.output_keys = trip.output(arrays.output_keys, args.keys);
  }
  if (d.output != SortOutput::keys) args.output_indices = trip.output(arrays.output_indices);
  return args;
}

} // namespace upsweep::host
