// Vector loads and stores, wherever a view starts and wherever its buffer ends.

#include <algorithm>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

Bytes random_bytes(std::size_t size) { return to_bytes(random_integers<std::uint8_t>(size)); }

// The contents from `offset` on, in a buffer that ends with their last word.
host::DeviceBuffer tight_buffer(const Bytes& contents, std::uint32_t offset) {
  Bytes all((offset + contents.size() + 3) / 4 * 4, poison);
  std::ranges::copy(contents, all.begin() + offset);
  return ok(device().upload(all));
}

TEST(Copy, AnyElementSizeAndOffset) {
  for (const std::uint32_t size : {1U, 2U, 4U, 8U, 20U}) {
    const std::uint32_t unit = std::min(size, 4U);
    for (const auto& [from, to] : {std::pair{0U, 0U}, {1, 0}, {0, 1}, {7, 3}, {8, 4}, {2, 8}}) {
      // Whole tiles, and each way to end a little after or before one.
      for (const std::uint32_t n : {16384U, 16385U, 16390U, 16383U, 3U}) {
        SCOPED_TRACE(testing::Message() << n << " of " << size << " from " << from << " to " << to);
        const Bytes input = random_bytes(std::size_t{n} * size);
        const host::DeviceBuffer in = tight_buffer(input, from * unit);
        const Guarded out = Guarded::poisoned(input.size() + 8, to * unit);
        run(defaults().copy({size}), {View{in, from * unit}, out, n});
        ASSERT_TRUE(same(out.read<std::byte>(input.size()), input));
      }
    }
  }
}

TEST(Copy, BetweenNeighboursInOneBuffer) {
  for (const std::uint32_t n : {8192U, 8200U, 8204U, 8205U}) {
    for (const bool forwards : {true, false}) {
      Bytes all = random_bytes(2 * n + 16 + n % 2 * 2);
      const host::DeviceBuffer buffer = ok(device().upload(all));
      const std::uint32_t from = forwards ? 0 : n;
      run(defaults().copy({1}), {View{buffer, from}, View{buffer, n - from}, n});
      std::copy_n(all.begin() + from, n, all.begin() + (n - from));
      EXPECT_TRUE(same(ok(device().read<std::byte>(buffer, all.size())), all)) << n;
    }
  }
}

TEST(Copy, StartsAtAnyPlaceInACacheLine) {
  for (const std::uint32_t size : {1U, 2U, 4U, 8U}) {
    for (const std::uint32_t to : {0U, 4U, 8U}) {
      const Bytes input = random_bytes(std::size_t{5001} * size);
      const host::DeviceBuffer out = tight_buffer(Bytes(input.size(), poison), to);
      run(defaults().copy({size}), {Guarded{input}, View{out, to}, 5001});
      Bytes expected(out.size(), poison);
      std::ranges::copy(input, expected.begin() + to);
      EXPECT_TRUE(same(ok(device().read<std::byte>(out, out.size())), expected));
    }
  }
}

} // namespace
} // namespace upsweep::test
