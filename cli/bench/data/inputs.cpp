#include "inputs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "chunks.hpp"

namespace upsweep::bench {
namespace {

/// The top bits as a number in [0, 1).
float fraction(std::uint64_t bits) { return static_cast<float>(bits >> 40U) * 0x1p-24F; }

/// The top bits as a T, in the same order.
template <class T> T from_bits(std::uint64_t bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return (2 * fraction(bits)) - 1;
  } else {
    return static_cast<T>(bits >> (64 - (8 * sizeof(T))));
  }
}

/// Box and Muller's transform.
template <class T> T normal(std::uint64_t bits) {
  const float radius = std::sqrt(-2 * std::log(1 - fraction(bits)));
  const float sample = radius * std::cos(2 * std::numbers::pi_v<float> * fraction(bits << 24U));
  if constexpr (std::is_floating_point_v<T>) {
    return sample;
  } else {
    // A sample has only 24 bits, so noise fills the ones below.
    const auto steps = static_cast<std::uint64_t>((sample + 8) * 0x1p20F);
    return from_bits<T>((steps << 40U) | (scramble(bits) >> 24U));
  }
}

template <class T> T narrow(std::uint64_t bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return 11 + from_bits<T>(bits);
  } else {
    return static_cast<T>((1U << 30U) | (bits >> 44U));
  }
}

template <class T> T element(Distribution distribution, std::uint64_t i, std::uint64_t step) {
  const std::uint64_t bits = scramble(i);
  switch (distribution) {
  case Distribution::uniform: break;
  case Distribution::normal: return normal<T>(bits);
  case Distribution::narrow: return narrow<T>(bits);
  case Distribution::zipf:
    return from_bits<T>(scramble(static_cast<std::uint32_t>(std::exp2(24 * fraction(bits)))));
  case Distribution::low_entropy:
    return from_bits<T>(bits & scramble(bits) & scramble(bits + 1) & scramble(bits + 2));
  case Distribution::few: return from_bits<T>(scramble(bits % 16));
  case Distribution::equal: return from_bits<T>(scramble(0));
  case Distribution::sorted: return from_bits<T>(i * step);
  case Distribution::reversed: return from_bits<T>(~(i * step));
  }
  return from_bits<T>(bits);
}

template <class T, class Element> void fill(std::span<T> out, const Element& element_at) {
  for_chunks(out.size(), [&](Chunk chunk) {
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) out[i] = element_at(i);
  });
}

} // namespace

std::optional<Distribution> find_distribution(std::string_view name) {
  const auto* found = std::ranges::find(distribution_names, name);
  if (found == std::end(distribution_names)) return std::nullopt;
  return static_cast<Distribution>(found - std::begin(distribution_names));
}

Column generate(Type type, std::size_t count, Distribution distribution) {
  const std::uint64_t step =
      std::numeric_limits<std::uint64_t>::max() / std::max<std::uint64_t>(count, 1);
  Column column{type, count};
  column.visit([&]<class T>(std::span<T> out) {
    fill(out, [&](std::size_t i) { return element<T>(distribution, i, step); });
  });
  return column;
}

Column zeros(Type type, std::size_t count) {
  Column column{type, count};
  fill(column.as<std::uint32_t>(), [](std::size_t) { return 0U; });
  return column;
}

Column indices(std::size_t count) {
  Column column{Type::u32, count};
  fill(column.as<std::uint32_t>(), [](std::size_t i) { return static_cast<std::uint32_t>(i); });
  return column;
}

Column segment_offsets(std::size_t count, std::uint32_t longest) {
  std::vector<std::uint32_t> offsets{0};
  while (offsets.back() < count) {
    const std::uint64_t end = offsets.back() + 1 + (scramble(~offsets.size()) % longest);
    offsets.push_back(static_cast<std::uint32_t>(std::min<std::uint64_t>(end, count)));
  }
  Column column{Type::u32, offsets.size()};
  std::ranges::copy(offsets, column.as<std::uint32_t>().begin());
  return column;
}

} // namespace upsweep::bench
