#include <bit>
#include <cmath>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;

TEST(TransformMatrix, FillsAsFarAsAGpuCountSays) {
  const Guarded out = Guarded::poisoned(5000 * 4);
  const Guarded count{Words{4099}};
  run(defaults().transform({.body = "return 3u * i;"}),
      {.output = out, .count = count.as_count(), .first_index = 10});
  Words expected = iota(4099);
  for (std::uint32_t& word : expected) word = 3 * (word + 10);
  EXPECT_TRUE(same(out.read<std::uint32_t>(4099), expected));
}

TEST(Transform, WorksInPlaceOfAnInputThatItReadsTwice) {
  const Words a = random_integers<std::uint32_t>(5003);
  const Guarded first{iota(5003)};
  const Guarded second{a, 4};
  const auto primitive =
      defaults().transform({.inputs = {{"x"}, {"y"}, {"z"}}, .body = "return x + y * z;"});
  run(primitive, {{first, second, second}, second, a.size()});
  Words expected = iota(5003);
  for (std::size_t i = 0; i < a.size(); ++i) expected[i] += a[i] * a[i];
  EXPECT_TRUE(same(second.read<std::uint32_t>(), expected));
  EXPECT_TRUE(same(first.read<std::uint32_t>(), iota(5003)));
}

TEST(Transform, TakesStructsUniformsAndBuffers) {
  constexpr std::uint32_t n = 1500;
  const Words points = random_integers<std::uint32_t>(std::size_t{4} * n);
  const Words table{7, 8, 9};
  const Guarded in{points};
  const Guarded looked_up{table};
  const Guarded out = Guarded::poisoned(std::size_t{n} * 8);
  const auto scale = ok(device().upload(Words{5}));
  run(defaults().transform({.inputs = {{.name = "p", .element = "struct { at: vec3u, kind: u32 }"}},
                            .element = "vec2u",
                            .body = "return Result(p.at.y * u, weight(p.kind % 3u));",
                            .wgsl = {.uniforms = "u32", .buffers = {{"weight", "u32"}}}}),
      {{in}, out, n, {scale, {looked_up}}});
  Words expected;
  for (std::size_t i = 0; i < n; ++i)
    expected.insert(expected.end(), {points[4 * i + 1] * 5, table[points[4 * i + 3] % 3]});
  EXPECT_TRUE(same(out.read<std::uint32_t>(), expected));
}

TEST(Transform, WidensEveryHalfAndRoundsTiesToEven) {
  const Words all = iota(65536);
  const Guarded halves{std::vector<std::uint16_t>(all.begin(), all.end())};
  const Guarded wide = Guarded::poisoned(all.size() * 4);
  run(defaults().transform({.inputs = {{"x", f16}}, .type = f32, .body = "return x;"}),
      {{halves}, wide, all.size()});
  const std::vector<float> floats = wide.read<float>();
  for (const std::uint32_t half : all) {
    const double value = key_value(f16, half);
    ASSERT_TRUE(std::isnan(value) ? std::isnan(floats[half]) : floats[half] == value) << half;
  }

  // Just below, at and just above the middle of each two neighbours. After 65,504 comes infinity.
  std::vector<float> inputs{-1e30F, NAN, -INFINITY};
  std::vector<std::uint16_t> expected{0xfc00, 0x7e00, 0xfc00};
  for (std::uint16_t low = 0; low < 0x7c00; ++low) {
    const auto high = static_cast<std::uint16_t>(low + 1);
    const float middle = (floats[low] + std::min(floats[high], 65536.0F)) / 2;
    inputs.insert(inputs.end(),
                  {std::nextafter(middle, 0.0F), middle, std::nextafter(middle, 1e9F)});
    expected.insert(expected.end(), {low, low % 2 == 0 ? low : high, high});
  }
  const Guarded rounded = Guarded::poisoned(inputs.size() * 2);
  const Guarded given{inputs};
  run(defaults().transform({.inputs = {{"x", f32}}, .type = f16, .body = "return x;"}),
      {{given}, rounded, inputs.size()});
  EXPECT_TRUE(same(rounded.read<std::uint16_t>(), expected));
}

TEST(Transform, StreamsHostArraysInPlace) {
  host::Device chunked = device();
  chunked.set_chunk_size(4096);
  const std::vector<std::int8_t> small = random_integers<std::int8_t>(5001);
  std::vector<std::int32_t> sums(small.size(), 1000);
  ok(chunked.run(TransformDescriptor{.inputs = {{"x", i8}, {"y", i32}},
                                     .type = i32,
                                     .body = "return x + y + i32(i);"},
                 {{{"inputs[0]", small}, {"inputs[1]", sums}}, {{"output", sums}}}));
  chunked.set_chunk_size(whole);
  for (int i = 0; i < 5001; ++i) ASSERT_EQ(sums[i], small[i] + 1000 + i) << i;
}

TEST(Transform, RefusesByName) {
  const Context& gpu = defaults();
  const auto named = [&](std::vector<TransformInput> inputs) {
    return gpu.transform({.inputs = std::move(inputs), .body = "return 0u;"});
  };
  EXPECT_TRUE(refused(named({{"x"}, {"x"}}), "inputs[0].name: 'x' is taken"));
  EXPECT_TRUE(refused(named({{"i"}}), "inputs[0].name: 'i' is taken"));
  EXPECT_TRUE(refused(named({{"x"}, {"a b"}}), "inputs[1].name: 'a b' is not a name"));
  EXPECT_TRUE(refused(named({{"x", Type{99}}}), "inputs.type: is not a Type"));
  EXPECT_TRUE(refused(named({{.name = "x", .element = "bool"}}), "inputs[0].element"));
  EXPECT_TRUE(refused(gpu.transform({}), "body: is empty"));
  EXPECT_TRUE(
      refused(gpu.transform({.body = "let a = 1u;\nreturn b;"}), "body, line 2: return b;"));
  EXPECT_TRUE(
      refused(gpu.transform({.inputs = {{"x", i64}}, .body = "return x;"}), "i64 is a vec2u"));

  const auto widen = ok(named({{"x", u8}}));
  const Guarded a = Guarded::poisoned(64);
  const Guarded b = Guarded::poisoned(64);
  EXPECT_TRUE(
      refused(widen.bind({{a, a}, b, 4}), "inputs: 2 given, but the descriptor declares 1"));
  EXPECT_TRUE(refused(widen.bind({{a}, a, 4}), "in place, the two views must be the same"));
  EXPECT_TRUE(refused(widen.bind({{a}, b, 17}), "output: has room for 16"));
  EXPECT_TRUE(refused(widen.bind({{a}, b}), "count: is required"));
}

} // namespace
} // namespace upsweep::test
