#include "verify/permutation.hpp"

#include <algorithm>
#include <tuple>

#include "verify/order.hpp"

namespace upsweep::verify {

PhiloxBlock philox(PhiloxBlock x, std::uint64_t seed) {
  auto k0 = static_cast<std::uint32_t>(seed);
  auto k1 = static_cast<std::uint32_t>(seed >> 32U);
  for (int round = 0; round < 10; ++round, k0 += 0x9e3779b9, k1 += 0xbb67ae85) {
    const std::uint64_t a = std::uint64_t{0xd2511f53} * x[0];
    const std::uint64_t b = std::uint64_t{0xcd9e8d57} * x[2];
    x = {static_cast<std::uint32_t>(b >> 32U) ^ x[1] ^ k0, static_cast<std::uint32_t>(b),
         static_cast<std::uint32_t>(a >> 32U) ^ x[3] ^ k1, static_cast<std::uint32_t>(a)};
  }
  return x;
}

Indices defined_permutation(std::uint32_t n, std::uint64_t seed) {
  const auto draw = [&](std::uint32_t stream, std::uint32_t i) {
    return philox({i / 4, stream, n, 0}, seed)[i % 4];
  };
  Indices groups(n);
  for (std::uint32_t i = 0; i < n; ++i)
    groups[i] = static_cast<std::uint32_t>(std::uint64_t{draw(0, i)} * ((n + 1727) / 1728) >> 32U);
  Indices grouped = iota(n);
  std::ranges::stable_sort(grouped, {}, [&](std::uint32_t i) { return groups[i]; });
  std::vector<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>> keys;
  for (std::uint32_t at = 0, begin = 0; at < n; ++at) {
    const std::uint32_t group = groups[grouped[at]];
    if (group != groups[grouped[begin]]) begin = at;
    keys.emplace_back(group, draw(1, at), ((at - begin) ^ draw(2, group * 4)) % 2048);
  }
  Indices order = iota(n);
  std::ranges::sort(order, {}, [&](std::uint32_t at) { return keys[at]; });
  return permuted(grouped, order);
}

} // namespace upsweep::verify
