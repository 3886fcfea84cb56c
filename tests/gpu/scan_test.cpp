#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

#include "gpu/scan_case.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
using Floats = std::vector<float>;
constexpr std::uint32_t T = small_tile;

void check_sum(const Context& context, const ScanDescriptor& d, const Words& input,
               const ScanForm& form = {}) {
  check_scan(context, d, input, std::plus<std::uint32_t>{}, 0U, form);
}

Floats scan_floats(const Context& context, const ScanDescriptor& d, const Floats& input) {
  const Guarded in{input};
  const Guarded out = Guarded::poisoned(input.size() * 4);
  run(context.scan(d), {in, out, input.size()});
  return out.read<float>();
}

class ScanMatrix : public testing::TestWithParam<Algorithm> {};
INSTANTIATE_TEST_SUITE_P(, ScanMatrix,
                         testing::Values(Algorithm::single_pass, Algorithm::hierarchical));

TEST_P(ScanMatrix, EveryBoundary) {
  for (const std::uint32_t n : {0U, 1U, 255U, 256U, 257U, T - 1, T, T + 1, 127 * T, 128 * T + 1}) {
    check_sum(small_tiles(), {.exclusive = true, .algorithm = GetParam()},
              random_integers<std::uint32_t>(n));
  }
}

TEST_P(ScanMatrix, GpuCountsLeaveTheTailAlone) {
  for (const std::uint32_t count : {0U, 1U, T + 1, 128 * T, 0xffffffffU}) {
    check_sum(small_tiles(), {.exclusive = true, .algorithm = GetParam()},
              random_integers<std::uint32_t>(129 * T), {.gpu_count = count});
  }
}

TEST(ScanAutoMatrix, DefaultRoutes) {
  check_sum(defaults(), {}, random_integers<std::uint32_t>(large_count()));
}

TEST(ScanAutoMatrix, FloatBitsDoNotDependOnSilencedTiles) {
  Floats input(std::size_t{64} * T);
  for (std::size_t i = 0; i < input.size(); ++i)
    input[i] = std::array{1e8F, 1.0F, -1e8F, 0.1F}[i % 4] * static_cast<float>(1 + i % 7);
  const Floats first = scan_floats(small_tiles(), {.type = f32}, input);
  EXPECT_EQ(first[0], input[0]);
  EXPECT_TRUE(same(to_bytes(scan_floats(silenced_tiles(), {.type = f32}, input)), to_bytes(first)));
}

TEST(Scan, FloatBitsRepeatOnTunedRoutes) {
  Floats input(std::size_t{1} << 22U);
  for (std::size_t i = 0; i < input.size(); ++i)
    input[i] = std::array{1e8F, 1.0F, -1e8F, 0.1F}[i % 4];
  ContextOptions options = long_input_options();
  options.testing.silence_every = 2;
  const Context silenced = make_context(options);
  const Context& usual = tuned_for_long_inputs();
  const Bytes first = to_bytes(scan_floats(usual, {.type = f32}, input));
  EXPECT_EQ(from_bytes<float>(first)[0], input[0]);
  for (int repeat = 0; repeat < (device().facts().software ? 2 : 20); ++repeat) {
    EXPECT_TRUE(same(
        to_bytes(scan_floats(repeat % 2 == 0 ? silenced : usual, {.type = f32}, input)), first));
  }
}

TEST(Scan, TunedRoutes) {
  // Random words carry from the low half of a tile's status into the high half.
  const std::uint32_t largest = device().facts().software ? 1'100'003 : (1U << 24U) + 3;
  for (const std::uint32_t n : {1000U, large_count(), largest}) {
    for (const Context* context : {&tuned(), &tuned_for_long_inputs()}) {
      check_sum(*context, {}, random_integers<std::uint32_t>(n),
                {.shift = n == large_count() ? 1U : 0U});
    }
  }
}

// Up to 4 tiles for each of 128 threads fold the totals before them, and more take another level.
TEST(Scan, FewTilesAndMany) {
  for (const std::uint32_t n : {512 * T, 512 * T + 1})
    check_sum(small_tiles(), {.algorithm = Algorithm::hierarchical},
              random_integers<std::uint32_t>(n));
}

TEST(Scan, SilencedTiles) {
  check_sum(silenced_tiles(), {}, random_integers<std::uint32_t>(64 * T), {.reduces = false});
}

// Every tile stops after one half of its inclusive prefix, as far as the others can see.
TEST(Scan, HalfPublishedPrefixesAreIgnored) {
  ContextOptions options = small_tile_options();
  options.testing.shaders["tile/silence.wgsl"] = R"(fn silenced(tile: u32) -> bool {
    if thread == 0u { status_store_word(tile, 2u + tile % 2u, READY | 0xdeadu); }
    return true;
  })";
  check_sum(make_context(options), {}, random_integers<std::uint32_t>(9 * T), {.reduces = false});
}

TEST(Scan, ThreeLevelsInPlace) {
  check_sum(small_tiles(), {.exclusive = true}, Words(T * T + 1, 1), {.in_place = true});
}

TEST(Scan, OffsetViews) {
  for (const std::uint32_t shift : {1U, 2U, 3U}) {
    check_sum(small_tiles(), {}, random_integers<std::uint32_t>(2 * T + shift), {.shift = shift});
  }
}

TEST(Scan, BuffersOfExactSize) {
  const Words input = random_integers<std::uint32_t>(T + 3);
  const auto in = ok(device().upload(input));
  const auto out = ok(device().buffer(in.size()));
  run(small_tiles().scan({}), {in, out, input.size()});
  Words expected(input.size());
  std::inclusive_scan(input.begin(), input.end(), expected.begin());
  EXPECT_TRUE(same(ok(device().read<std::uint32_t>(out, input.size())), expected));
}

TEST(Scan, InitialValue) {
  for (const Algorithm algorithm : {Algorithm::single_pass, Algorithm::hierarchical}) {
    for (const std::uint32_t n : {0U, 3 * T + 1}) {
      check_scan(small_tiles(), {.exclusive = true, .algorithm = algorithm},
                 random_integers<std::uint32_t>(n), std::plus<std::uint32_t>{}, 1234U, {}, true);
    }
  }
}

TEST(Scan, InitialValueOnTheGpu) {
  const Guarded in{Words{1, 2, 3}};
  const Guarded initial{Words{10}, 4};
  run(small_tiles().scan({}), {.input = in, .output = in, .count = 3, .initial = initial.view()});
  EXPECT_EQ(in.read<std::uint32_t>(), (Words{11, 13, 16}));
}

template <class I> void check_integer_ops() {
  using U = std::make_unsigned_t<I>;
  const auto check = [](Op op, const std::vector<I>& input, auto combine, I identity) {
    check_scan(small_tiles(), {.type = type_of<I>, .op = op, .exclusive = true}, input, combine,
               identity);
  };
  std::vector<I> input = random_integers<I>(2 * T + 3);
  check(
      Op::add, input,
      [](I a, I b) { return static_cast<I>(static_cast<U>(a) + static_cast<U>(b)); }, 0);
  check(Op::min, input, [](I a, I b) { return std::min(a, b); }, std::numeric_limits<I>::max());
  check(Op::max, input, [](I a, I b) { return std::max(a, b); }, std::numeric_limits<I>::min());
  check(Op::bit_xor, input, std::bit_xor<I>{}, 0);
  for (I& x : input) x |= 1; // Or the product would soon be zero.
  check(
      Op::mul, input,
      [](I a, I b) { return static_cast<I>(static_cast<U>(a) * static_cast<U>(b)); }, 1);
  for (std::size_t i = 0; i < input.size(); ++i)
    input[i] = static_cast<I>(U{1} << (i / 33 * 7 % (sizeof(I) * 8)));
  check(Op::bit_or, input, std::bit_or<I>{}, 0);
  for (I& x : input) x = ~x;
  check(Op::bit_and, input, std::bit_and<I>{}, static_cast<I>(-1));
}

TEST(Scan, OpsOnU32) { check_integer_ops<std::uint32_t>(); }
TEST(Scan, OpsOnI32) { check_integer_ops<std::int32_t>(); }
TEST(Scan, OpsOnU64) { check_integer_ops<std::uint64_t>(); }
TEST(Scan, OpsOnI64) { check_integer_ops<std::int64_t>(); }

TEST(Scan, FloatSumsAreWithinTheSerialBound) {
  const Floats input = random_floats(large_count(), -1, 3);
  const Floats sums = scan_floats(tuned(), {.type = f32}, input);
  double exact = 0;
  double magnitude = 0;
  for (std::size_t i = 0; i < input.size(); ++i) {
    exact += input[i];
    magnitude += std::abs(input[i]);
    // A serial sum rounds i times. Tiles round far less often, which a tighter bound checks.
    const double roundings = std::min(static_cast<double>(i), 1000.0);
    ASSERT_LE(std::abs(sums[i] - exact), roundings * std::ldexp(magnitude, -24)) << "at " << i;
  }
}

TEST(Scan, FloatProducts) {
  Floats input(2 * T + 1);
  for (std::size_t i = 0; i < input.size(); ++i) input[i] = std::array{2.0F, -0.25F, 2.0F}[i % 3];
  check_scan(small_tiles(), {.type = f32, .op = Op::mul, .exclusive = true}, input,
             std::multiplies<float>{}, 1.0F);
}

TEST(Scan, FloatExtremesPropagateNan) {
  const float infinity = std::numeric_limits<float>::infinity();
  Floats input = random_floats(3 * T, -5, 5);
  input[T + 9] = -infinity;
  input[T + 99] = infinity;
  input[2 * T + 7] = std::numeric_limits<float>::quiet_NaN();
  for (const Op op : {Op::min, Op::max}) {
    const auto combine = [op](std::uint32_t a, std::uint32_t b) {
      const auto x = std::bit_cast<float>(a);
      const auto y = std::bit_cast<float>(b);
      return !std::isnan(x) && (std::isnan(y) || (op == Op::min ? y < x : y > x)) ? b : a;
    };
    check_scan(small_tiles(), {.type = f32, .op = op, .exclusive = true},
               from_bytes<std::uint32_t>(to_bytes(input)), combine,
               std::bit_cast<std::uint32_t>(op == Op::min ? infinity : -infinity));
  }
}

// Every pair of these, in both orders.
template <class F> void check_extremes_of_pairs() {
  using Limits = std::numeric_limits<F>;
  std::vector<F> rising{0, Limits::denorm_min(), 1, 1 + Limits::epsilon(), Limits::infinity()};
  for (const F x : std::vector(rising)) rising.insert(rising.begin(), -x);
  std::vector<F> pairs;
  std::vector<F> least;
  std::vector<F> greatest;
  for (std::size_t a = 0; a < rising.size(); ++a) {
    for (std::size_t b = 0; b < rising.size(); ++b) {
      pairs.insert(pairs.end(), {rising[a], rising[b]});
      least.push_back(rising[std::min(a, b)]);
      greatest.push_back(rising[std::max(a, b)]);
    }
    const F next_to_infinity =
        from_bytes<F>(to_bytes(std::vector{infinity_bits(type_of<F>) + 1}))[0];
    for (const F nan :
         {Limits::quiet_NaN(), -Limits::quiet_NaN(), next_to_infinity, -next_to_infinity}) {
      pairs.insert(pairs.end(), {rising[a], nan, nan, rising[a]});
      for (auto* results : {&least, &greatest}) results->insert(results->end(), {nan, nan});
    }
  }
  const Guarded in{pairs};
  for (const Op op : {Op::min, Op::max}) {
    const Guarded out = Guarded::poisoned(least.size() * sizeof(F));
    run(defaults().segmented_reduce({type_of<F>, op}), {in, out, pairs.size(), {.row_length = 2}});
    EXPECT_TRUE(same(out.read<std::uint32_t>(),
                     from_bytes<std::uint32_t>(to_bytes(op == Op::min ? least : greatest))));
  }
}

TEST(Reduce, FloatExtremesOrderZerosAndKeepANansBits) {
  check_extremes_of_pairs<float>();
  check_extremes_of_pairs<double>();
}

template <class N> Indexed<N> reduce_indexed(Op op, const std::vector<N>& input) {
  const Guarded in{input};
  const Guarded out = Guarded::poisoned(sizeof(Indexed<N>));
  run(small_tiles().reduce({type_of<N>, op}), {in, out, input.size()});
  return out.read<Indexed<N>>()[0];
}

TEST(Reduce, ArgminAndArgmaxTakeTheFirstExtreme) {
  std::vector<std::int64_t> wide = random_integers<std::int64_t>(5 * T, 0x8000000100000007);
  const auto least = std::ranges::min_element(wide);
  EXPECT_EQ(reduce_indexed(Op::argmin, wide),
            (Indexed{*least, static_cast<std::uint32_t>(least - wide.begin())}));
  EXPECT_EQ(reduce_indexed(Op::argmax, Words(3 * T, 0)), (Indexed{0U, 0U}));
  EXPECT_EQ(reduce_indexed(Op::argmax, Words{}).index, 0xffffffffU);

  Floats floats = random_floats(3 * T, -2, -1);
  floats[T] = -0.0F;
  floats[T + 5] = 0.0F;
  EXPECT_EQ(reduce_indexed(Op::argmax, floats).index, T);
  floats[2 * T] = floats[2 * T + 1] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(reduce_indexed(Op::argmax, floats).index, 2 * T);
}

TEST(Scan, RunningArgmin) {
  const Guarded in{Words{5, 7, 3, 3, 1}};
  const Guarded out = Guarded::poisoned(40);
  run(small_tiles().scan({.op = Op::argmin}),
      {.input = in, .output = out, .count = 5, .first_index = 10});
  EXPECT_EQ(out.read<std::uint32_t>(), (Words{5, 10, 5, 10, 3, 12, 3, 12, 1, 14}));
}

} // namespace
} // namespace upsweep::test
