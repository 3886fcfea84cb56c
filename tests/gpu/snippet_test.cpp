// The user's WGSL: monoids, transforms, uniforms and buffers.

#include <array>

#include "gpu/scan_case.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t T = small_tile;

// x -> a * x + b
struct Affine {
  std::uint32_t a, b;
  bool operator==(const Affine&) const = default;
};

Affine then(Affine f, Affine g) { return {f.a * g.a, f.b * g.a + g.b}; }

Monoid affine() {
  return {"struct { a: u32, b: u32 }", "return Value(1u, 0u);",
          "return Value(a.a * b.a, a.b * b.a + b.b);"};
}

std::vector<Affine> random_maps(std::size_t count) {
  std::vector<Affine> maps = from_bytes<Affine>(to_bytes(random_bits(count)));
  for (Affine& map : maps) map.a |= 1U;
  return maps;
}

TEST(MonoidMatrix, OperandsKeepTheirOrder) {
  check_scan(silenced_tiles(), {.monoid = affine()}, random_maps(40 * T + 1), then, Affine{1, 0});
}

// Once this `combine` has seen an even factor, which no input has, all its results are wrong.
TEST(Monoid, CombinesOnlyRealValues) {
  Monoid wary = affine();
  wary.combine = "misfed |= ~(a.a & b.a) & 1u; return Value(a.a * b.a, a.b * b.a + b.b + misfed);";
  check_scan(silenced_tiles(), {.monoid = wary, .wgsl = {"var<private> misfed: u32;"}},
             random_maps(9 * T + 1), then, Affine{1, 0});
}

TEST(Monoid, ComposesLeftToRight) {
  const Guarded maps{std::vector<Affine>{{2, 1}, {3, 0}, {1, 5}}};
  run(defaults().scan({.monoid = affine()}), {maps, maps, 3});
  EXPECT_EQ(maps.read<Affine>(), (std::vector<Affine>{{2, 1}, {6, 3}, {6, 8}}));
}

TEST(Monoid, InitialValueComesFirst) {
  check_scan(tuned(), {.monoid = affine(), .exclusive = true}, random_maps(large_count()), then,
             Affine{3, 7}, {}, true);
  check_scan(small_tiles(), {.monoid = affine()}, random_maps(3 * T), then, Affine{3, 7},
             {.in_place = true}, true);
}

// The declarations reuse names of the kernels' own, and hide a built-in.
TEST(Monoid, NestedStructsWithPadding) {
  using Box = std::array<std::uint32_t, 8>; // low.xyz, padding, count, high[0..2], padding
  std::vector<Box> boxes(T + 5);
  const Words random = random_integers<std::uint32_t>(boxes.size() * 5);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const std::uint32_t* r = &random[i * 5];
    boxes[i] = {r[0], r[1], r[2], 0, 1, r[3], r[4], 0};
  }
  const auto combine = [](Box a, const Box& b) {
    for (const std::size_t i : {0U, 1U, 2U}) a[i] = std::min(a[i], b[i]);
    for (const std::size_t i : {5U, 6U}) a[i] = std::max(a[i], b[i]);
    a[4] += b[4];
    return a;
  };
  ScanDescriptor d;
  d.wgsl.declarations = R"(
    const N = 2;
    struct Params { low: vec3u }
    struct Value { run: Params, thread: u32, high: array<u32, N>, }
    fn run(a: Params, b: Params) -> Params { return Params(min(a.low, b.low)); }
    fn select(a: u32, b: u32) -> u32 { return max(a, b); })";
  d.monoid = {"Value", "return Value(Params(vec3u(0xffffffffu)), 0u, array(0u, 0u));",
              R"(let high = array(select(a.high[0], b.high[0]), select(a.high[1], b.high[1]));
                 return Value(run(a.run, b.run), a.thread + b.thread, high);)"};
  check_scan(small_tiles(), d, boxes, combine, Box{~0U, ~0U, ~0U});
}

TEST(Transform, SeesElementIndexUniformsAndBuffers) {
  const std::uint32_t n = 3 * T + 1;
  const Words pairs = random_integers<std::uint32_t>(std::size_t{n} * 3);
  const Words table{3, 1, 4, 1, 5};
  const Guarded in{pairs, 4};
  const Guarded weights{table, 12};
  const Guarded uniforms{Words{7, 9}};
  const Guarded out = Guarded::poisoned(std::size_t{n} * 4);
  ScanDescriptor d;
  d.transform = {"struct { p: u32, q: i32 }",
                 "return x.p * u.scale + u32(x.q) + i * weight(i % 8u) + u.bias;"};
  d.wgsl = {.uniforms = "struct { scale: u32, bias: u32 }", .buffers = {{"weight", "u32"}}};
  const auto scan = small_tiles().scan(d);
  run(scan,
      {.input = in.view().strided(12), .output = out, .count = n, .wgsl = {uniforms, {weights}}});

  Words expected(n);
  for (std::size_t i = 0; i < n; ++i) {
    // An index past a buffer's end reads its last element.
    const std::uint32_t weight = table[std::min<std::size_t>(i % 8, 4)];
    expected[i] = pairs[i * 3] * 7 + pairs[i * 3 + 1] + static_cast<std::uint32_t>(i) * weight + 9;
  }
  std::inclusive_scan(expected.begin(), expected.end(), expected.begin());
  EXPECT_TRUE(same(out.read<std::uint32_t>(), expected));
  EXPECT_TRUE(
      refused(scan->bind({in, out, n, {}, {}, {{}, {weights}}}), "wgsl.uniforms: is required"));
}

TEST(Transform, FeedsBuiltInOpsAndMonoids) {
  const Guarded in{std::vector{1.0F, -3.0F, 2.0F}};
  const Guarded out = Guarded::poisoned(8);
  run(defaults().reduce({.type = f32, .op = Op::argmax, .transform = {.body = "return x * x;"}}),
      {in, out, 3});
  EXPECT_EQ(out.read<Indexed<float>>()[0], (Indexed{9.0F, 1U}));

  const Guarded digits{Words{1, 2, 3}};
  run(defaults().reduce({.monoid = affine(), .transform = {"u32", "return Value(10u, x);"}}),
      {digits, out, 3});
  EXPECT_EQ(out.read<Affine>()[0], (Affine{1000, 123}));
}

TEST(Snippet, AnErrorSaysHowWideNumbersArrive) {
  const auto select = defaults().select({.type = i64, .predicate = "return x > 5;"});
  EXPECT_TRUE(refused(select, "predicate, line 1: return x > 5;\nEach i64 is a vec2u"));
  EXPECT_FALSE(refused(select, "idle"));
  EXPECT_TRUE(refused(defaults().reduce({.type = u64, .transform = {.body = "return 1u;"}}),
                      "u64 is a vec2u"));
}

TEST(Snippet, ErrorsNameTheUsersLine) {
  Monoid monoid = affine();
  monoid.combine = "let product = a.a * b.a;\n\nreturn Value(product, nonsense);";
  EXPECT_TRUE(refused(defaults().scan({.monoid = monoid}),
                      "monoid.combine, line 3: return Value(product, nonsense);"));
  EXPECT_TRUE(refused(defaults().reduce({.transform = {.body = "let y = x;\nreturn 1.5f;"}}),
                      "transform.body, line"));
  EXPECT_TRUE(refused(
      defaults().reduce({.transform = {.body = "return twice(x);"},
                         .wgsl = {.declarations = "\nfn twice(x: u32) -> u32 { return 2u * ; }"}}),
      "wgsl.declarations, line 2: fn twice("));
  // The Context is still usable.
  check_scan(defaults(), {.monoid = affine()}, random_maps(3), then, Affine{1, 0},
             {.reduces = false});
}

} // namespace
} // namespace upsweep::test
