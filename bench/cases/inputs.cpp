#include "inputs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

#include "verify/keys.hpp"
#include "verify/parallel.hpp"

namespace upsweep::bench {
namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;

/// The top bits as a number in [0, 1).
float fraction(std::uint64_t bits) { return static_cast<float>(bits >> 40U) * 0x1p-24F; }

/// A standard normal sample from the top 48 bits, by the Box-Muller transform.
float gaussian(std::uint64_t bits) {
  return std::sqrt(-2 * std::log(1 - fraction(bits))) * std::cos(turn * fraction(bits << 24U));
}

/// Nanoseconds since 1970, over a year whose days each have a burst around 14:00.
std::int64_t timestamp(std::uint64_t bits) {
  const auto day = static_cast<std::int64_t>(19'723 + (bits % 365));
  const auto second = static_cast<std::int64_t>(3600 * (14 + (1.5F * gaussian(bits))));
  const auto nanosecond = static_cast<std::int64_t>(scramble(bits) % 1'000'000'000);
  return (((day * 86'400) + second) * 1'000'000'000) + nanosecond;
}

/// One of 2^24 vertices, whose degrees follow a power law and do not depend on their numbers.
std::uint64_t vertex(std::uint64_t bits) {
  const float x = fraction(bits);
  return scramble(static_cast<std::uint64_t>(x * x * x * 0x1p24F)) >> 40U;
}

/// The 63-bit Morton code of a point on a torus.
std::uint64_t morton_code(std::uint64_t bits) {
  const float major = turn * fraction(bits);
  const float minor = turn * fraction(bits << 24U);
  const float radius = 0.35F + (0.12F * std::cos(minor));
  std::uint64_t code = 0;
  for (const float x : {radius * std::cos(major), radius * std::sin(major), std::sin(minor) / 8}) {
    auto spread = static_cast<std::uint64_t>((x + 0.5F) * 0x1p21F);
    spread = (spread | (spread << 32U)) & 0x001f00000000ffffU;
    spread = (spread | (spread << 16U)) & 0x001f0000ff0000ffU;
    spread = (spread | (spread << 8U)) & 0x100f00f00f00f00fU;
    spread = (spread | (spread << 4U)) & 0x10c30c30c30c30c3U;
    code = (code << 1U) | ((spread | (spread << 2U)) & 0x1249249249249249U);
  }
  return code;
}

/// Four in five points are on an object 5 units away, and the others are from 0.25 to 256 away.
float depth(std::uint64_t bits) {
  return bits % 5 != 0 ? 5 + (gaussian(bits) / 2) : std::exp2((10 * fraction(bits)) - 2);
}

/// One of 120 x 68 screen tiles, most often near the middle.
std::uint64_t screen_tile(std::uint64_t bits) {
  const auto coordinate = [](std::uint64_t x, float tiles) {
    return static_cast<std::uint64_t>((fraction(x) + fraction(x << 24U)) * tiles / 2);
  };
  return (coordinate(bits, 68) * 120) + coordinate(scramble(bits), 120);
}

/// Particles were in the order of their 128^3 cells, and then one in ten moved to a neighbour.
std::uint64_t particle_cell(std::uint64_t bits, std::uint64_t position) {
  const std::uint64_t move = bits % 60;
  const std::uint64_t step = move < 6 ? std::uint64_t{1} << (7 * (move / 2)) : 0;
  return ((position >> 43U) + (move % 2 == 0 ? step : 0 - step)) % (1U << 21U);
}

/// The top bits as a T. Unsigned and floating-point types keep their order.
template <class T> T from_bits(std::uint64_t bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return (2 * fraction(bits)) - 1;
  } else {
    const std::uint64_t sign = std::is_signed_v<T> ? std::uint64_t{1} << 63U : 0;
    return static_cast<T>((bits ^ sign) >> (64 - (8 * sizeof(T))));
  }
}

/// `position` is the element's place in the array, as a fraction of 2^64.
template <class T>
T element(Distribution distribution, std::uint64_t bits, std::uint64_t position) {
  using enum Distribution;
  constexpr bool is_float = std::is_floating_point_v<T>;
  // An integer type gets a positive real number in hundredths, and wraps.
  const auto real = [](double x) {
    return is_float ? static_cast<T>(x) : static_cast<T>(std::llround(100 * x));
  };
  switch (distribution) {
  case normal:
    if (is_float) return static_cast<T>(gaussian(bits));
    // A sample has only 24 bits, so noise fills the ones below.
    return from_bits<T>((static_cast<std::uint64_t>((gaussian(bits) + 8) * 0x1p20F) << 40U) |
                        (scramble(bits) >> 24U));
  case narrow:
    return is_float ? static_cast<T>(11 + from_bits<float>(bits))
                    : static_cast<T>((1U << 30U) | (bits >> 44U));
  case zipf:
    return from_bits<T>(scramble(static_cast<std::uint32_t>(std::exp2(24 * fraction(bits)))));
  case low_entropy:
    return from_bits<T>(bits & scramble(bits) & scramble(bits + 1) & scramble(bits + 2));
  case few: return from_bits<T>(scramble(bits % 16));
  case equal: return from_bits<T>(scramble(0));
  case sorted: return from_bits<T>(position);
  case reversed: return from_bits<T>(~position);
  case timestamps: return static_cast<T>(timestamp(bits));
  case prices: return real(std::floor(100.0 * std::exp(3 + gaussian(bits))) / 100);
  case edges: return static_cast<T>((vertex(bits) << 32U) | vertex(bits << 24U));
  case morton: return static_cast<T>(morton_code(bits) >> (sizeof(T) == 8 ? 0U : 33U));
  case tile_depth:
    return static_cast<T>((screen_tile(scramble(bits)) << 32U) |
                          std::bit_cast<std::uint32_t>(depth(bits)));
  case depths: return real(depth(bits));
  case cells: return static_cast<T>(particle_cell(bits, position));
  case ids: return static_cast<T>(bits >> 43U);
  default: return from_bits<T>(bits);
  }
}

template <class T, class Element> void fill(std::span<T> out, const Element& element_at) {
  verify::for_each_index(out.size(), [&](std::size_t i) { out[i] = element_at(i); });
}

} // namespace

Column generate(Type type, std::size_t count, Distribution distribution) {
  if (distribution == Distribution::graph) {
    return segment_numbers(segment_offsets(count, Lengths::graph), type);
  }
  const std::uint64_t step = ~std::uint64_t{0} / std::max<std::uint64_t>(count, 1);
  Column column{type, count};
  if (size_of(type) == 2) {
    fill(column.as<std::uint16_t>(), [&](std::size_t i) {
      const auto x = element<float>(distribution, scramble(i), i * step);
      if (type == Type::bf16)
        return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(x) >> 16U);
      return static_cast<std::uint16_t>(
          verify::key_of(type, static_cast<int>(std::clamp(100 * x, -2e3F, 2e3F))));
    });
    return column;
  }
  column.visit([&]<class T>(std::span<T> out) {
    fill(out, [&](std::size_t i) { return element<T>(distribution, scramble(i), i * step); });
  });
  return column;
}

Column zeros(Type type, std::size_t count) {
  Column column{type, count};
  column.visit([]<class T>(std::span<T> out) { fill(out, [](std::size_t) { return T{}; }); });
  return column;
}

Column indices(std::size_t count) {
  Column column{Type::u32, count};
  fill(column.words(), [](std::size_t i) { return static_cast<std::uint32_t>(i); });
  return column;
}

Column segment_offsets(std::size_t count, Lengths lengths, std::uint32_t row_length) {
  const auto length = [&](std::uint64_t bits) -> std::uint64_t {
    if (lengths == Lengths::rows) return row_length != 0 ? row_length : count;
    if (lengths == Lengths::even) return 1 + (bits % 2000);
    const float x = fraction(bits);
    return static_cast<std::uint64_t>(lengths == Lengths::tiles ? std::pow(30'000.0F, x)
                                                                : std::pow(1 - x, -0.87F));
  };
  std::vector<std::uint32_t> offsets{0};
  while (offsets.back() < count) {
    const std::uint64_t end = offsets.back() + length(scramble(~std::uint64_t{offsets.size()}));
    offsets.push_back(static_cast<std::uint32_t>(std::min<std::uint64_t>(end, count)));
  }
  Column column{Type::u32, offsets.size()};
  std::ranges::copy(offsets, column.words().begin());
  return column;
}

Column segment_numbers(const Column& offsets, Type type) {
  const auto starts = offsets.words();
  Column column{type, starts.back()};
  column.visit([&]<class T>(std::span<T> out) {
    for (std::size_t s = 0; s + 1 < starts.size(); ++s) {
      std::ranges::fill(out.subspan(starts[s], starts[s + 1] - starts[s]), static_cast<T>(s));
    }
  });
  return column;
}

} // namespace upsweep::bench
