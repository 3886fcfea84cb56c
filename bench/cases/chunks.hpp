#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <thread>
#include <type_traits>
#include <vector>

namespace upsweep::bench {

/// One thread's share of a range. The same count is always split in the same way.
struct Chunk {
  std::size_t index = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

#ifdef __EMSCRIPTEN__
inline std::size_t chunk_count(std::size_t) { return 1; }
template <class Function> void for_chunks(std::size_t count, const Function& work) {
  work({0, 0, count});
}
#else
inline std::size_t chunk_count(std::size_t count) {
  constexpr std::size_t worth_a_thread = 1U << 15U;
  static const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 32U);
  return std::clamp<std::size_t>(count / worth_a_thread, 1, threads);
}

/// Calls `work` on each Chunk of [0, count), all at once.
template <class Function> void for_chunks(std::size_t count, const Function& work) {
  const std::size_t chunks = chunk_count(count);
  if (chunks == 1) return work({0, 0, count});
  std::vector<std::thread> threads(chunks);
  for (std::size_t i = 0; i < chunks; ++i) {
    threads[i] = std::thread{work, Chunk{i, count * i / chunks, count * (i + 1) / chunks}};
  }
  for (std::thread& thread : threads) thread.join();
}
#endif

/// What `work` returns for each Chunk, in order.
template <class Function> auto map_chunks(std::size_t count, const Function& work) {
  std::vector<std::invoke_result_t<Function, Chunk>> results(chunk_count(count));
  for_chunks(count, [&](Chunk chunk) { results[chunk.index] = work(chunk); });
  return results;
}

/// The lowest index that `search` finds in any Chunk.
template <class Search>
std::optional<std::size_t> find_in_chunks(std::size_t count, const Search& search) {
  for (const std::optional<std::size_t>& found : map_chunks(count, search)) {
    if (found) return found;
  }
  return std::nullopt;
}

/// The lowest index in [0, count) for which `holds` is false.
template <class Holds> std::optional<std::size_t> find_not(std::size_t count, const Holds& holds) {
  return find_in_chunks(count, [&](Chunk chunk) -> std::optional<std::size_t> {
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      if (!holds(i)) return i;
    }
    return std::nullopt;
  });
}

/// Element c is the sum of `term(i)` before chunk c, and the last is the sum of all.
template <class Term> auto chunk_prefixes(std::size_t count, const Term& term) {
  using Sum = std::invoke_result_t<Term, std::size_t>;
  const std::vector<Sum> sums = map_chunks(count, [&](Chunk chunk) {
    Sum sum{};
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) sum += term(i);
    return sum;
  });
  std::vector<Sum> prefixes{Sum{}};
  for (const Sum& sum : sums) prefixes.push_back(prefixes.back() + sum);
  return prefixes;
}

} // namespace upsweep::bench
