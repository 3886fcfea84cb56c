#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "upsweep/result.hpp"

namespace upsweep::test {

/// Ends the test with the error's message, if there is one.
inline void ok(const Status& status) {
  if (!status) throw std::runtime_error(status.error().message);
}

template <class T> T ok(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

/// Whether a Result or Status is an error whose message has `words` in it.
template <class R> testing::AssertionResult refused(const R& result, std::string_view words) {
  if (result) return testing::AssertionFailure() << "not refused; expected: " << words;
  if (result.error().message.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "refused with: " << result.error().message;
}

/// Names the first difference only, as vectors can be long.
template <class T>
testing::AssertionResult same(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " elements, not " << expected.size();
  }
  const auto [a, e] = std::ranges::mismatch(actual, expected);
  if (a == actual.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "element " << a - actual.begin() << " of " << actual.size() << " is "
         << testing::PrintToString(*a) << ", not " << testing::PrintToString(*e);
}

} // namespace upsweep::test
