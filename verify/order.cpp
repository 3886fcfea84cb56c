#include "verify/order.hpp"

#include <algorithm>

#include "verify/keys.hpp"

namespace upsweep::verify {

void sort_by_keys(std::span<std::uint32_t> indices, std::span<const std::uint64_t> keys, Type type,
                  Order order, std::optional<BitRange> bits) {
  std::ranges::stable_sort(indices, [&](std::uint32_t i, std::uint32_t j) {
    if (order == Order::descending) std::swap(i, j);
    if (!bits) return key_less(type, keys[i], keys[j]);
    return key_field(type, keys[i], *bits) < key_field(type, keys[j], *bits);
  });
}

} // namespace upsweep::verify
