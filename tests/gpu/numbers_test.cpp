// The 64-bit functions of snippets against the CPU, bit for bit, and 8- and 16-bit inputs.

#include <bit>
#include <cmath>
#include <random>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Bits = std::uint64_t;

double real(Bits bits) { return std::bit_cast<double>(bits); }
std::int64_t whole_number(Bits bits) { return static_cast<std::int64_t>(bits); }

// A NaN's sign and payload are not specified.
Bits bits_of(double x) { return std::bit_cast<Bits>(std::isnan(x) ? double{NAN} : x); }
Bits bits_of(float x) { return std::bit_cast<std::uint32_t>(std::isnan(x) ? NAN : x); }

struct Operands {
  std::vector<Bits> a;
  std::vector<Bits> b;
};

// Long runs of ones and zeros make ties and carries. Close exponents make cancellations, and those
// at the ends of f32 and f64 make subnormals and overflows.
const Operands& operands() {
  static const Operands all = [] {
    std::mt19937_64 random{1};
    const auto run = [&] { return ~Bits{0} >> random() % 64; };
    const auto band = [&] {
      const Bits first = run();
      return first ^ run();
    };
    const auto number = [&](Bits exponent) {
      const Bits digits[] = {random(), random() & ~run(), band(), band() ^ run(), 0};
      return (random() << 63U) | (exponent % 2048 << 52U) | digits[random() % 5] % (Bits{1} << 52U);
    };
    const auto exponent = [&] {
      constexpr Bits centres[] = {0, 0, 512, 885, 897, 1023, 1060, 1085, 1150, 1535};
      const Bits reach = random() % 2 == 0 ? 2 : 60;
      return centres[random() % std::size(centres)] + random() % (2 * reach) - reach;
    };
    // The least integer that an f64 rounds to the middle of two f32.
    Operands made{{(Bits{1} << 53U) + (Bits{1} << 29U) + 1}, {0}};
    for (int i = 0; i < 200'000; ++i) {
      const Bits a = i % 8 == 7 ? band() ^ (run() & random()) : number(exponent());
      const Bits partners[] = {number(exponent()), number((a >> 52U) + random() % 128 - 64),
                               number((a >> 52U) + random() % 3 - 1),
                               a ^ (random() << 63U) ^ (run() & random()) >> 12U};
      made.a.push_back(a);
      made.b.push_back(partners[random() % 4]);
    }
    return made;
  }();
  return all;
}

struct Function {
  std::string wgsl; ///< Of `a` and `b`.
  Type result;      ///< A u32 for a bool.
  Bits (*expected)(Bits a, Bits b);
};

// One kernel computes them all.
void check(const std::vector<Function>& functions) {
  const auto& [a, b] = operands();
  std::string body = "return array(";
  for (const auto& [wgsl, result, expected] : functions) {
    body += result == f32   ? "vec2u(bitcast<u32>(" + wgsl + "), 0u),"
            : result == u32 ? "vec2u(u32(" + wgsl + "), 0u),"
                            : wgsl + ",";
  }
  const Guarded first{a};
  const Guarded second{b};
  const Guarded out = Guarded::poisoned(a.size() * functions.size() * 8);
  run(defaults().transform({.inputs = {{"a", u64}, {"b", u64}},
                            .element = "array<vec2u, " + std::to_string(functions.size()) + ">",
                            .body = body + ");"}),
      {{first, second}, out, a.size()});
  const std::vector<Bits> results = out.read<Bits>();
  for (std::size_t f = 0; f < functions.size(); ++f) {
    const auto& [wgsl, result, expected] = functions[f];
    for (std::size_t i = 0; i < a.size(); ++i) {
      Bits got = results[i * functions.size() + f];
      if (result == f64) got = bits_of(real(got));
      if (result == f32) got = bits_of(static_cast<float>(key_value(f32, got)));
      if (got == expected(a[i], b[i])) continue;
      ADD_FAILURE() << wgsl << std::hex << " of " << a[i] << " and " << b[i] << " gave " << got;
      break;
    }
  }
}

#define IS(expression) [](Bits a, [[maybe_unused]] Bits b) -> Bits { return expression; }

TEST(Numbers, DoublesAreTheCpusBitForBit) {
  check({
      {"f64_add(a, b)", f64, IS(bits_of(real(a) + real(b)))},
      {"f64_sub(a, b)", f64, IS(bits_of(real(a) - real(b)))},
      {"f64_mul(a, b)", f64, IS(bits_of(real(a) * real(b)))},
      {"f64_div(a, b)", f64, IS(bits_of(real(a) / real(b)))},
      {"f64_min(a, b)", f64,
       IS(bits_of(std::isnan(real(b)) ? real(b) : std::min(real(a), real(b))))},
      {"f64_max(a, b)", f64,
       IS(bits_of(std::isnan(real(b)) ? real(b) : std::max(real(a), real(b))))},
      {"f64_neg(f64_abs(a))", f64, IS(bits_of(-std::abs(real(a))))},
      {"f64_less(a, b)", u32, IS(real(a) < real(b))},
      {"f64_less_equal(a, b)", u32, IS(real(a) <= real(b))},
      {"f64_equal(a, b)", u32, IS(real(a) == real(b))},
      {"f64_is_nan(a)", u32, IS(std::isnan(real(a)))},
  });
}

TEST(Numbers, WideIntegersAreTheCpus) {
  check({
      {"i64_add(a, b)", u64, IS(a + b)},
      {"i64_sub(a, b)", u64, IS(a - b)},
      {"i64_mul(a, b)", u64, IS(a * b)},
      {"i64_abs(a)", u64, IS(whole_number(a) < 0 ? 0 - a : a)},
      {"u64_min(a, b)", u64, IS(std::min(a, b))},
      {"u64_max(a, b)", u64, IS(std::max(a, b))},
      {"i64_min(a, b)", u64, IS(std::min(whole_number(a), whole_number(b)))},
      {"i64_max(a, b)", u64, IS(std::max(whole_number(a), whole_number(b)))},
      {"u64_shift_left(a, b.x)", u64, IS(a << b % 64)},
      {"u64_shift_right(a, b.x)", u64, IS(a >> b % 64)},
      {"u64_less_equal(a, b)", u32, IS(a <= b)},
      {"i64_less_equal(a, b)", u32, IS(whole_number(a) <= whole_number(b))},
      {"u64_equal(a, b) & i64_equal(a, b)", u32, IS(a == b)},
  });
}

TEST(Numbers, ConversionsRoundOnce) {
  check({
      {"f64_from_u64(a)", f64, IS(bits_of(static_cast<double>(a)))},
      {"f64_from_i64(a)", f64, IS(bits_of(static_cast<double>(whole_number(a))))},
      {"f64_from_f32(bitcast<f32>(a.y))", f64, IS(bits_of(key_value(f32, a >> 32U)))},
      {"f32_from_f64(a)", f32, IS(bits_of(static_cast<float>(real(a))))},
      {"f32_from_u64(a)", f32, IS(bits_of(static_cast<float>(a)))},
      {"f32_from_i64(a)", f32, IS(bits_of(static_cast<float>(whole_number(a))))},
      {"i64_from_i32(i32(a.y))", u64, IS(whole_number(a) >> 32U)},
      {"select(vec2u(), i64_from_f64(a), f64_abs(a).y < 0x43e00000u)", u64,
       IS(std::abs(real(a)) < 0x1p63 ? static_cast<std::int64_t>(real(a)) : 0)},
      {"select(vec2u(), u64_from_f64(a), a.y < 0x43f00000u)", u64,
       IS(real(a) >= 0 && real(a) < 0x1p64 ? static_cast<Bits>(real(a)) : 0)},
  });
}

#undef IS

// A row of two is one operation of the monoid, in software or the device's own.
TEST(Numbers, FoldsOfDoublesAreTheCpusBitForBit) {
  const auto& [a, b] = operands();
  std::vector<Bits> pairs;
  for (std::size_t i = 0; i < a.size(); ++i) pairs.insert(pairs.end(), {a[i], b[i]});
  const Guarded in{pairs};
  const auto check_op = [&](Op op, std::optional<std::uint32_t> native, const auto& combine) {
    ContextOptions options = base_options();
    if (native) options.thresholds = {{"native_doubles", *native}};
    const Guarded out = Guarded::poisoned(a.size() * 8);
    run(make_context(options).segmented_reduce({f64, op}),
        {in, out, pairs.size(), {.row_length = 2}});
    std::vector<Bits> results = out.read<Bits>();
    std::vector<Bits> expected;
    for (std::size_t i = 0; i < a.size(); ++i) {
      // A sum that is zero may have either sign.
      results[i] = bits_of(real(results[i]) + 0.0);
      expected.push_back(bits_of(combine(real(a[i]), real(b[i])) + 0.0));
      // Where the policy would not use a device's own doubles, they may flush subnormals.
      for (const Bits x : {a[i], b[i], expected[i]}) {
        if (native == 1U && std::abs(real(x)) <= 0x1p-1022) results[i] = expected[i];
      }
    }
    EXPECT_TRUE(same(results, expected))
        << static_cast<int>(op) << ", native " << native.value_or(2);
  };
  check_op(Op::add, 0, std::plus{});
  check_op(Op::add, {}, std::plus{});
  check_op(Op::mul, {}, std::multiplies{});
  check_op(Op::add, 1, std::plus{});
  check_op(Op::mul, 1, std::multiplies{});
  check_op(Op::min, 0, [](double x, double y) { return std::isnan(y) ? y : std::min(x, y); });
}

TEST(Numbers, Bf16RoundsTiesToEven) {
  const std::vector<std::uint32_t> floats{0x3f807fff, 0x3f808000, 0x3f808001,
                                          0xbf818000, 0x7f7fffff, 0x7f800001,
                                          0xffffffff, 0x00018000, 0xff800000};
  const Guarded given{floats};
  const Guarded rounded = Guarded::poisoned(floats.size() * 2);
  run(defaults().transform({.inputs = {{"x", f32}}, .type = bf16, .body = "return x;"}),
      {{given}, rounded, floats.size()});
  EXPECT_TRUE(same(rounded.read<std::uint16_t>(),
                   {0x3f80, 0x3f80, 0x3f81, 0xbf82, 0x7f80, 0x7fc0, 0xffff, 0x0002, 0xff80}));
}

TEST(Numbers, SnippetsSeeNarrowElementsWidened) {
  const std::vector<std::int8_t> bytes = random_integers<std::int8_t>(9001);
  const Guarded in{bytes, 1};
  const Guarded limits{std::vector<std::uint16_t>{0xc248, 0x4120, 0x42c8}}; // -50, 10 and 100.
  const Guarded out = Guarded::poisoned(bytes.size(), 3);
  const Guarded count = Guarded::poisoned(4);
  run(defaults().select({.type = i8,
                         .predicate = "return f32(x) < limit(i % 3u);",
                         .wgsl = {.buffers = {{"limit", "bf16"}}}}),
      {.input = in,
       .count = bytes.size(),
       .output = out,
       .output_count = count,
       .wgsl = {.buffers = {limits}}});
  std::vector<std::int8_t> expected;
  std::int32_t squares = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] < std::array{-50, 10, 100}[i % 3]) expected.push_back(bytes[i]);
    squares += bytes[i] * std::abs(bytes[i]);
  }
  EXPECT_TRUE(same(out.read<std::int8_t>(expected.size()), expected));

  run(defaults().reduce({.monoid = Monoid{"i32", "return 0;", "return a + b;"},
                         .transform = {"i8", "return x * abs(x);"}}),
      {in, count, bytes.size()});
  EXPECT_EQ(count.read<std::int32_t>()[0], squares);
}

TEST(Numbers, ADeclaredNameKeepsItsMeaning) {
  const Guarded in{std::vector<std::uint32_t>{300, 400}};
  const Guarded sum = Guarded::poisoned(4);
  run(defaults().reduce({.transform = {"u8", "return u64_add(x);"},
                         .wgsl = {"alias u8 = u32; fn u64_add(x: u32) -> u32 { return 2u * x; }"}}),
      {in, sum, 2});
  EXPECT_EQ(sum.read<std::uint32_t>()[0], 1400U);
}

} // namespace
} // namespace upsweep::test
