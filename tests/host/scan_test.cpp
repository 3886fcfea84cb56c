#include <cmath>
#include <functional>
#include <numeric>

#include "support.hpp"

namespace upsweep::host::test {
namespace {

using Words = std::vector<std::uint32_t>;

template <class T, class Combine = std::plus<>>
std::vector<T> inclusive(std::vector<T> elements, Combine combine = {}) {
  std::partial_sum(elements.begin(), elements.end(), elements.begin(), combine);
  return elements;
}

/// Takes the chunk size.
class Streaming : public testing::TestWithParam<std::uint64_t> {
protected:
  const Device device = shared_device(GetParam());
};
INSTANTIATE_TEST_SUITE_P(WholeAndInChunks, Streaming, testing::Values(whole, 4000));

TEST_P(Streaming, SumsAnyLength) {
  for (const std::size_t count : {0, 1, 999, 1000, 1001, 3000, 4567, 2}) {
    const auto input = random_bits<std::uint32_t>(count);
    EXPECT_TRUE(same(must(device.scan(input)), inclusive(input))) << count;
    EXPECT_EQ(must(device.reduce(input)), std::reduce(input.begin(), input.end())) << count;
  }
}

TEST_P(Streaming, TakesTheInitialValueOnceAndGivesTheTotal) {
  for (const std::size_t count : {0, 2500}) {
    auto data = random_bits<std::uint64_t>(count);
    const std::uint64_t initial = 0xfffffffffULL;
    const std::uint64_t sum = std::reduce(data.begin(), data.end(), initial);
    std::vector<std::uint64_t> expected(count);
    std::exclusive_scan(data.begin(), data.end(), expected.begin(), initial);
    EXPECT_EQ(must(device.reduce(data, {}, initial)), sum);

    std::uint64_t total[1]{};
    must(scan(device, {.type = u64, .exclusive = true},
              {bytes_of(data), writable_bytes_of(data), initial, writable_bytes_of(total)}));
    EXPECT_TRUE(same(data, expected));
    EXPECT_EQ(total[0], sum);
  }
}

TEST_P(Streaming, CarriesANaN) {
  std::vector<float> input(3500, 1.0F);
  input[1500] = NAN;
  const auto output = must(device.scan(input, {.op = Op::max}));
  EXPECT_EQ(std::count(output.begin(), output.begin() + 1500, 1.0F), 1500);
  EXPECT_EQ(std::ranges::count_if(output, [](float x) { return std::isnan(x); }), 2000);
}

TEST_P(Streaming, FindsTheFirstExtremeInTheWholeArray) {
  std::vector<std::int32_t> input(3500, 5);
  input[1700] = input[3400] = -2;
  const Indexed<std::int32_t> lowest{-2, 1700};
  EXPECT_EQ(must(device.reduce<Indexed<std::int32_t>>(input, {.op = Op::argmin})), lowest);
  const auto running = must(device.scan<Indexed<std::int32_t>>(input, {.op = Op::argmin}));
  EXPECT_EQ(running[1699], (Indexed<std::int32_t>{5, 0}));
  EXPECT_EQ(running.back(), lowest);

  const auto wide = random_bits<std::int64_t>(2000);
  const auto highest = must(device.reduce<Indexed<std::int64_t>>(wide, {.op = Op::argmax}));
  EXPECT_EQ(highest.index, std::ranges::max_element(wide) - wide.begin());
  EXPECT_EQ(highest.value, std::ranges::max(wide));
}

struct Affine {
  std::uint32_t a;
  std::uint32_t b;
};

TEST_P(Streaming, KeepsAMonoidsOperandOrder) {
  const Monoid compose{"struct { a: u32, b: u32 }", "return Value(1u, 0u);",
                       "return Value(a.a * b.a, a.b * b.a + b.b);"};
  auto maps = random_bits<Affine>(1800);
  for (Affine& map : maps) map.a |= 1U;
  const auto expected =
      inclusive(maps, [](Affine f, Affine g) { return Affine{f.a * g.a, f.b * g.a + g.b}; });
  EXPECT_TRUE(same(must(device.scan(maps, {.monoid = compose})), expected));
  EXPECT_EQ(must(device.reduce(maps, {.monoid = compose})).b, expected.back().b);
}

TEST_P(Streaming, GivesATransformItsUniformsAndIndicesIntoTheWholeArray) {
  const auto input = random_bits<Affine>(1800);
  Words transformed;
  for (std::uint32_t i = 0; i < input.size(); ++i) transformed.push_back(input[i].b * 7 + i);
  const auto factor = must(device.upload(Words{7, 0, 0, 0}));
  const ScanDescriptor descriptor{.transform = {"vec2u", "return x.y * u.factor + i;"},
                                  .wgsl = {.uniforms = "struct { factor: u32 }"}};
  EXPECT_TRUE(same(must(device.scan<std::uint32_t>(input, descriptor, {}, {.uniforms = factor})),
                   inclusive(transformed)));
}

TEST(Scan, WidensToTheNamedTypeOrTo32Bits) {
  const Device device = shared_device(4004);
  const std::vector<std::int8_t> bytes(9001, -100);
  EXPECT_EQ(must(device.scan(bytes)).back(), -900'100);
  EXPECT_EQ(must(device.reduce<std::uint64_t>(Words(9001, 1U << 31U))), std::uint64_t{9001} << 31U);
  EXPECT_EQ(must(device.reduce<double>(std::vector{0x1p30F, 0.25F})), 0x1p30 + 0.25);
}

TEST(Scan, RefusesWhatDoesNotMatchTheDescriptor) {
  const Device device = shared_device();
  Words data{1, 2, 3};
  const WritableBytes bytes = writable_bytes_of(data);
  EXPECT_TRUE(refused(device.scan<std::uint8_t>(std::vector<std::uint8_t>(3)), "32 or 64 bits"));
  EXPECT_TRUE(refused(device.reduce(data, {.op = Op::argmin}), "Indexed<T>"));
  EXPECT_TRUE(refused(device.reduce<float>(std::vector<Affine>(2)), "transform.input"));
  EXPECT_TRUE(refused(device.scan(std::vector<Affine>(2)), "needs a monoid"));
  EXPECT_TRUE(refused(scan(device, {}, {bytes, bytes.first(8)}), "output has 2 elements"));
  EXPECT_TRUE(refused(scan(device, {}, {bytes.first(8), bytes.last(8)}), "overlaps input"));
  EXPECT_TRUE(refused(scan(device, {}, {bytes, bytes, 1.0F}), "initial"));
  EXPECT_TRUE(refused(reduce(device, {}, {bytes.first(5), bytes.last(4)}), "whole number"));
  EXPECT_EQ(data, (Words{1, 2, 3}));
}

} // namespace
} // namespace upsweep::host::test
