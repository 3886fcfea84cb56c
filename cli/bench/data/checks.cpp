#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "chunks.hpp"
#include "inputs.hpp"

namespace upsweep::bench {
namespace {

using Found = std::optional<std::size_t>;

Error wrong(const std::string& how) { return {ErrorCode::device, "wrong result: " + how}; }

Status report(Found index, const std::string& how) {
  if (!index) return {};
  return wrong("element " + std::to_string(*index) + " " + how);
}

template <class T> Found find_wrong_prefix(std::span<T> input, std::span<T> output) {
  const auto carries = chunk_prefixes(input.size(), [&](std::size_t i) { return input[i]; });
  return find_in_chunks(input.size(), [&](Chunk chunk) -> Found {
    T sum = carries[chunk.index];
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      sum += input[i];
      if (output[i] != sum) return i;
    }
    return std::nullopt;
  });
}

/// No partial sum is over twice the largest prefix so far, which bounds each rounding. The
/// roundings add up as a random walk does.
Found find_wrong_prefix(std::span<float> input, std::span<float> output) {
  const auto carries =
      chunk_prefixes(input.size(), [&](std::size_t i) -> double { return input[i]; });
  const auto peaks = map_chunks(input.size(), [&](Chunk chunk) {
    double sum = carries[chunk.index];
    double peak = 0;
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      sum += input[i];
      peak = std::max(peak, std::abs(sum));
    }
    return peak;
  });
  return find_in_chunks(input.size(), [&](Chunk chunk) -> Found {
    double sum = carries[chunk.index];
    double peak = 0;
    for (std::size_t c = 0; c < chunk.index; ++c) peak = std::max(peak, peaks[c]);
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      sum += input[i];
      peak = std::max(peak, std::abs(sum));
      const double roundings = 64 + (4 * std::sqrt(static_cast<double>(i)));
      const double slack = roundings * std::numeric_limits<float>::epsilon() * peak;
      const bool overflowed = !std::isfinite(static_cast<float>(peak + std::abs(sum)));
      if (!overflowed && !(std::abs(output[i] - sum) <= slack)) return i;
    }
    return std::nullopt;
  });
}

/// The j-th input i that is `kept` must satisfy `matches(i, j)`.
template <class Kept, class Matches>
Status check_compaction(std::size_t inputs, const Column& count, const Kept& kept,
                        const Matches& matches) {
  const auto starts = chunk_prefixes(inputs, [&](std::size_t i) -> std::size_t { return kept(i); });
  if (const std::uint32_t got = count.as<std::uint32_t>()[0]; got != starts.back()) {
    return wrong("the count is " + std::to_string(got) + ", not " + std::to_string(starts.back()));
  }
  const Found found = find_in_chunks(inputs, [&](Chunk chunk) -> Found {
    std::size_t j = starts[chunk.index];
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      if (kept(i) && !matches(i, j++)) return j - 1;
    }
    return std::nullopt;
  });
  return report(found, "is not the one that should be kept there");
}

} // namespace

Status check_copy(const Column& input, const Column& output) {
  return input.visit([&]<class T>(std::span<T> in) {
    const auto out = output.as<T>();
    const auto same = [&](std::size_t i) { return bits_of(in[i]) == bits_of(out[i]); };
    return report(find_not(in.size(), same), "differs from the input");
  });
}

Status check_scan(const Column& input, const Column& output) {
  return input.visit([&]<class T>(std::span<T> in) {
    return report(find_wrong_prefix(in, output.as<T>()), "is not the sum up to there");
  });
}

Status check_sum(const Column& input, const Column& total) {
  const auto in = input.as<std::uint32_t>();
  const std::uint32_t sum = chunk_prefixes(in.size(), [&](std::size_t i) { return in[i]; }).back();
  const std::uint32_t got = total.as<std::uint32_t>()[0];
  if (got == sum) return {};
  return wrong("the sum is " + std::to_string(got) + ", not " + std::to_string(sum));
}

Status check_sorted(const Column& input, const Column& keys, std::uint32_t low_bits) {
  return input.visit([&]<class T>(std::span<T> in) -> Status {
    const auto out = keys.as<T>();
    const auto difference = [&](std::size_t i) {
      return scramble(bits_of(in[i])) - scramble(bits_of(out[i]));
    };
    const auto rises = [&](std::size_t i) {
      return i == 0 || rank_of(out[i - 1], low_bits) <= rank_of(out[i], low_bits);
    };
    if (const Found found = find_not(in.size(), rises)) return report(found, "is out of order");
    if (chunk_prefixes(in.size(), difference).back() == 0) return {};
    return wrong("the keys are in order, but are not the input's");
  });
}

Status check_order(const Column& input, const Column& order, std::uint32_t low_bits) {
  const auto from = order.as<std::uint32_t>();
  const auto in_range = [&](std::size_t i) { return from[i] < from.size(); };
  if (const Found found = find_not(from.size(), in_range)) return report(found, "is not an index");
  return input.visit([&]<class T>(std::span<T> in) {
    // Pairs that rise strictly are distinct, so no index comes twice.
    const auto pair = [&](std::size_t i) {
      return std::pair{rank_of(in[from[i]], low_bits), from[i]};
    };
    const auto rises = [&](std::size_t i) { return i == 0 || pair(i - 1) < pair(i); };
    return report(find_not(in.size(), rises), "is out of stable order");
  });
}

Status check_pairs(const Column& input, const Column& keys, const Column& order,
                   std::uint32_t low_bits) {
  if (Status ordered = check_order(input, order, low_bits); !ordered) return ordered;
  return input.visit([&]<class T>(std::span<T> in) {
    const auto out = keys.as<T>();
    const auto from = order.as<std::uint32_t>();
    const auto paired = [&](std::size_t i) { return bits_of(out[i]) == bits_of(in[from[i]]); };
    return report(find_not(in.size(), paired), "has another value's key");
  });
}

Status check_segments(const Column& input, const Column& offsets, const Column& keys) {
  const auto starts = offsets.as<std::uint32_t>();
  return input.visit([&]<class T>(std::span<T> in) {
    const auto out = keys.as<T>();
    const Found found = find_not(starts.size() - 1, [&](std::size_t segment) {
      std::uint64_t difference = 0;
      for (std::size_t i = starts[segment]; i < starts[segment + 1]; ++i) {
        const bool first = i == starts[segment];
        if (!first && rank_of(out[i - 1], all_bits) > rank_of(out[i], all_bits)) return false;
        difference += scramble(bits_of(in[i])) - scramble(bits_of(out[i]));
      }
      return difference == 0;
    });
    return report(found, "of the offsets starts a segment that is not its input, sorted");
  });
}

Status check_odd_selected(const Column& input, const Column& output, const Column& count) {
  const auto in = input.as<std::uint32_t>();
  const auto out = output.as<std::uint32_t>();
  return check_compaction(
      in.size(), count, [&](std::size_t i) { return in[i] % 2 == 1; },
      [&](std::size_t i, std::size_t j) { return out[j] == in[i]; });
}

Status check_runs(const Column& input, const Column& values, const Column& lengths,
                  const Column& count) {
  const auto in = input.as<std::uint32_t>();
  const auto value = values.as<std::uint32_t>();
  const auto length = lengths.as<std::uint32_t>();
  return check_compaction(
      in.size(), count, [&](std::size_t i) { return i == 0 || in[i - 1] != in[i]; },
      [&](std::size_t i, std::size_t j) {
        std::size_t end = i + 1;
        while (end < in.size() && in[end] == in[i]) ++end;
        return value[j] == in[i] && length[j] == end - i;
      });
}

Status check_histogram(const Column& input, const Column& bins) {
  const auto in = input.as<float>();
  const auto got = bins.as<std::uint32_t>();
  const auto parts = map_chunks(in.size(), [&](Chunk chunk) {
    std::vector<std::uint32_t> part(got.size());
    const double scale = static_cast<double>(got.size()) / 2;
    for (const float x : in.subspan(chunk.begin, chunk.end - chunk.begin)) {
      // Adding 1 first would round tiny negative samples up into the next bin.
      if (x >= -1 && x < 1) ++part[static_cast<std::size_t>(std::floor(x * scale) + scale)];
    }
    return part;
  });
  const auto close = [&](std::size_t bin) {
    double expected = 0;
    for (const auto& part : parts) expected += part[bin];
    return std::abs(got[bin] - expected) <= 2 + (expected * 1e-4);
  };
  return report(find_not(got.size(), close), "is not its bin's count");
}

Status check_buckets(const Column& input, const Column& keys, const Column& offsets) {
  if (Status sorted = check_sorted(input, keys, 8); !sorted) return sorted;
  const auto grouped = keys.as<std::uint32_t>();
  for (std::uint32_t bucket = 0; bucket <= 256; ++bucket) {
    const auto start = std::ranges::partition_point(
        grouped, [=](std::uint32_t key) { return key % 256 < bucket; });
    if (offsets.as<std::uint32_t>()[bucket] != start - grouped.begin())
      return report(bucket, "is not its bucket's start");
  }
  return {};
}

Status check_permutation(const Column& order) {
  const auto picks = order.as<std::uint32_t>();
  std::vector<bool> seen(picks.size());
  for (std::size_t i = 0; i < picks.size(); ++i) {
    if (picks[i] >= picks.size() || seen[picks[i]]) return report(i, "is out of range or repeated");
    seen[picks[i]] = true;
  }
  return {};
}

Status check_top(const Column& input, const Column& keys, const Column& order) {
  const auto all = input.as<std::uint32_t>();
  const Column everyone = indices(all.size());
  std::vector<std::uint32_t> best(order.count());
  std::ranges::partial_sort_copy(
      everyone.as<std::uint32_t>(), best,
      [&](std::uint32_t i, std::uint32_t j) { return all[i] != all[j] ? all[i] > all[j] : i < j; });
  for (std::size_t i = 0; i < best.size(); ++i) {
    if (order.as<std::uint32_t>()[i] != best[i] || keys.as<std::uint32_t>()[i] != all[best[i]]) {
      return report(i, "is not the next best");
    }
  }
  return {};
}

} // namespace upsweep::bench
