#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "upsweep/host/array.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::host {

/// The arrays that the descriptor asks for have one element for each key, and the others are empty.
struct SortArrays {
  Input keys;
  Input values;
  Output output_keys;
  Output output_values;
  Output output_indices;        ///< u32s.
  std::optional<BitRange> bits; ///< By default the whole key.
};

/// Uploads, sorts and reads back. Host arrays that do not fit the device are sorted in runs and
/// joined, still stably, which takes host memory for one more copy of them.
Status sort(const Device& device, const SortDescriptor& descriptor, const SortArrays& arrays);

struct SortOptions {
  Order order = Order::ascending;
  std::optional<BitRange> bits;
  Algorithm algorithm = Algorithm::automatic;
};

template <class Key, class Value> struct Pairs {
  std::vector<Key> keys;
  std::vector<Value> values;
};

/// The typed sorts of a Device.
template <class Self> class SortCalls {
public:
  template <Array K>
  Result<std::vector<Element<K>>> sort(const K& keys, const SortOptions& options = {}) const {
    std::vector<Element<K>> sorted(std::size(keys));
    const Status ok = run(keys, {}, {.output_keys = writable_bytes_of(sorted)}, options);
    if (!ok) return ok.error();
    return sorted;
  }

  /// A value's size is a multiple of 4 bytes.
  template <Array K, Array V>
  Result<Pairs<Element<K>, Element<V>>> sort_pairs(const K& keys, const V& values,
                                                   const SortOptions& options = {}) const {
    Pairs<Element<K>, Element<V>> sorted;
    sorted.keys.resize(std::size(keys));
    sorted.values.resize(std::size(keys));
    const Status ok = run(keys, {.value = std::uint32_t{sizeof(Element<V>)}},
                          {.values = bytes_of(values),
                           .output_keys = writable_bytes_of(sorted.keys),
                           .output_values = writable_bytes_of(sorted.values)},
                          options);
    if (!ok) return ok.error();
    return sorted;
  }

  /// For each place in sorted order, the index of the key that belongs there.
  template <Array K>
  Result<std::vector<std::uint32_t>> argsort(const K& keys, const SortOptions& options = {}) const {
    std::vector<std::uint32_t> indices(std::size(keys));
    const Status ok =
        run(keys, {.output = SortOutput::indices}, {.output_indices = indices}, options);
    if (!ok) return ok.error();
    return indices;
  }

private:
  friend Self;
  SortCalls() = default;

  template <Array K>
  Status run(const K& keys, SortDescriptor descriptor, SortArrays arrays,
             const SortOptions& options) const {
    descriptor.key = type_of<Element<K>>;
    descriptor.order = options.order;
    descriptor.algorithm = options.algorithm;
    arrays.keys = bytes_of(keys);
    arrays.bits = options.bits;
    return host::sort(static_cast<const Self&>(*this), descriptor, arrays);
  }
};

} // namespace upsweep::host
