#pragma once

#include <algorithm>
#include <random>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "upsweep/host/device.hpp"

namespace upsweep::host::test {

/// The value, which the rest of the test cannot do without.
template <class T> T must(Result<T> result) {
  if (!result) throw std::runtime_error{result.error().message};
  return std::move(*result);
}

inline void must(const Status& status) {
  if (!status) throw std::runtime_error{status.error().message};
}

/// A copy of the one device that the tests share. Without a device they fail.
inline Device shared_device(std::uint64_t chunk_size = whole) {
  // Never destroyed: the driver may be gone by the time that statics are.
  static const auto* const opened = new Device{must(Device::open())};
  Device device = *opened;
  device.set_chunk_size(chunk_size);
  return device;
}

/// Whether a Status or Result is an error with this code, whose message has these words.
template <class Outcome>
testing::AssertionResult refused(const Outcome& outcome, std::string_view words,
                                 ErrorCode code = ErrorCode::invalid_argument) {
  if (outcome) return testing::AssertionFailure() << "it succeeded";
  const Error& error = outcome.error();
  if (error.code == code && error.message.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "error " << static_cast<int>(error.code) << ": " << error.message;
}

/// Elements of random bits, the same on every run.
template <class T> std::vector<T> random_bits(std::size_t count) {
  std::mt19937_64 random{count};
  std::vector<std::uint64_t> words(count * sizeof(T) / 8 + 1);
  for (std::uint64_t& word : words) word = random();
  std::vector<T> elements(count);
  std::copy_n(bytes_of(words).begin(), count * sizeof(T), writable_bytes_of(elements).begin());
  return elements;
}

/// Compares bits, so NaNs and the sign of zero count.
template <class T>
testing::AssertionResult same(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " elements, not " << expected.size();
  }
  const auto [at, ignored] = std::ranges::mismatch(bytes_of(actual), bytes_of(expected));
  if (at == bytes_of(actual).end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "element " << (at - bytes_of(actual).begin()) / sizeof(T) << " differs";
}

} // namespace upsweep::host::test
