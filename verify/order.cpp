#include "verify/order.hpp"

#include "verify/keys.hpp"

namespace upsweep::verify {

void sort_by_keys(std::span<std::uint32_t> indices, std::span<const std::uint64_t> keys, Type type,
                  Order order, std::optional<BitRange> bits) {
  const auto sort = [&](const auto& number_of, const auto& less) {
    sort_by(
        indices, [&](std::uint32_t i) { return number_of(keys[i]); },
        [&](auto a, auto b) { return order == Order::descending ? less(b, a) : less(a, b); });
  };
  if (bits) {
    sort([&](std::uint64_t key) { return key_field(type, key, *bits); }, std::less{});
  } else if (info(type).kind == TypeKind::unsigned_integer) {
    sort(std::identity{}, std::less{});
  } else if (info(type).kind == TypeKind::signed_integer) {
    sort([&](std::uint64_t key) { return sign_extend(type, key); }, std::less{});
  } else {
    sort([&](std::uint64_t key) { return key_value(type, key); },
         [](double x, double y) { return float_less(x, y); });
  }
}

Indices run_offsets(Type type, std::span<const std::uint64_t> keys) {
  Indices offsets;
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || key_less(type, keys[i - 1], keys[i]) || key_less(type, keys[i], keys[i - 1])) {
      offsets.push_back(i);
    }
  }
  offsets.push_back(static_cast<std::uint32_t>(keys.size()));
  return offsets;
}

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
  for_each_index(n, [&](std::size_t i) {
    const std::uint64_t bits = draw(0, static_cast<std::uint32_t>(i));
    groups[i] = static_cast<std::uint32_t>(bits * ((n + 1727) / 1728) >> 32U);
  });
  Indices grouped = iota(n);
  sort_by(grouped, [&](std::uint32_t i) { return groups[i]; });
  groups = permuted(groups, grouped);

  Indices begins;
  for (std::uint32_t at = 0; at < n; ++at) {
    if (at == 0 || groups[at] != groups[at - 1]) begins.push_back(at);
  }
  begins.push_back(n);
  Indices order = iota(n);
  for_range(0, begins.size() - 1, n, [&](std::size_t k) {
    const std::uint32_t begin = begins[k];
    const std::uint32_t mask = draw(2, groups[begin] * 4);
    sort_by(std::span{order}.subspan(begin, begins[k + 1] - begin), [&](std::uint32_t at) {
      return std::uint64_t{draw(1, at)} << 32U | ((at - begin) ^ mask) % 2048;
    });
  });
  return permuted(grouped, order);
}

} // namespace upsweep::verify
