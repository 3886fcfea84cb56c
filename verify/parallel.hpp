#pragma once

// The standard library's algorithms on every core. No result depends on how many there are.

#include <algorithm>
#include <cstddef>
#include <span>
#ifndef __EMSCRIPTEN__
#include <future>
#endif

namespace upsweep::verify {

/// Runs both, at once if they have enough `elements` between them to be worth a thread.
template <class A, class B> void both([[maybe_unused]] std::size_t elements, A a, B b) {
#ifndef __EMSCRIPTEN__
  if (elements > (1U << 16U)) {
    auto first = std::async(std::launch::async | std::launch::deferred, a);
    b();
    first.get();
    return;
  }
#endif
  a();
  b();
}

/// Work is halved so many times.
inline constexpr int halvings = 4;

/// Calls `work(i)` for i from `begin` to `end`, which together touch so many `elements`.
template <class Work>
void for_range(std::size_t begin, std::size_t end, std::size_t elements, const Work& work,
               int depth = halvings) {
  if (depth == 0 || end - begin < 2) {
    for (std::size_t i = begin; i < end; ++i) work(i);
    return;
  }
  const std::size_t middle = begin + (end - begin) / 2;
  both(
      elements, [&] { for_range(begin, middle, elements / 2, work, depth - 1); },
      [&] { for_range(middle, end, elements / 2, work, depth - 1); });
}

template <class Work> void for_each_index(std::size_t count, const Work& work) {
  for_range(0, count, count, work);
}

template <class T, class Less>
void parallel_stable_sort(std::span<T> values, const Less& less, int depth = halvings) {
  if (depth == 0 || values.size() < (1U << 16U)) {
    std::stable_sort(values.begin(), values.end(), less);
    return;
  }
  const std::span<T> low = values.first(values.size() / 2);
  both(
      values.size(), [&] { parallel_stable_sort(low, less, depth - 1); },
      [&] { parallel_stable_sort(values.subspan(low.size()), less, depth - 1); });
  std::inplace_merge(values.begin(), values.begin() + std::ssize(low), values.end(), less);
}

} // namespace upsweep::verify
