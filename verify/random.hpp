#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <random>

namespace upsweep::verify {

/// The same draws with every standard library, which its distributions do not promise.
class Random {
public:
  Random(std::uint64_t seed, std::uint32_t stream) {
    std::seed_seq words{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32U),
                        stream};
    engine_.seed(words);
  }

  std::uint64_t bits() { return engine_(); }
  /// From 0 to `most`.
  std::uint32_t up_to(std::uint32_t most) {
    return static_cast<std::uint32_t>(bits() % (std::uint64_t{most} + 1));
  }
  /// The same, with every order of magnitude about as likely.
  std::uint32_t any_scale(std::uint32_t most) {
    const std::uint32_t shift = up_to(std::max<std::uint32_t>(std::bit_width(most), 1) - 1);
    return up_to(most >> shift);
  }
  bool one_in(std::uint32_t times) { return bits() % times == 0; }
  template <class T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }
  /// An enumerator from the first to `last`.
  template <class Enum> Enum any(Enum last) {
    return static_cast<Enum>(up_to(static_cast<std::uint32_t>(last)));
  }

private:
  std::mt19937_64 engine_;
};

} // namespace upsweep::verify
