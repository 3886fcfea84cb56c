#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "chunks.hpp"
#include "inputs.hpp"

namespace upsweep::bench {
namespace {

using Found = std::optional<std::size_t>;

Error wrong(const std::string& how) { return {ErrorCode::device, "wrong result: " + how}; }

Status report(Found index, const std::string& how, const std::string& what = "element") {
  if (!index) return {};
  return wrong(what + " " + std::to_string(*index) + " " + how);
}

std::uint64_t low_bits(std::uint64_t x, std::uint32_t bits) {
  return bits < 64 ? x & ((std::uint64_t{1} << bits) - 1) : x;
}

/// An f64 sum, and how far from it an f32 sum of the same elements may be. No partial sum is over
/// twice the largest prefix, which bounds each rounding, and roundings add up like a random walk.
struct FloatSum {
  double sum = 0;
  double peak = 0;
  std::size_t terms = 0;

  void add(float x) {
    sum += x;
    peak = std::max(peak, std::abs(sum));
    ++terms;
  }
  bool allows(float result) const {
    using Limits = std::numeric_limits<float>;
    const double roundings = 64 + (4 * std::sqrt(static_cast<double>(terms)));
    const bool may_overflow = !(peak + std::abs(sum) <= Limits::max());
    const double flushed = static_cast<double>(terms) * Limits::min(); // A GPU may drop subnormals.
    return may_overflow ||
           std::abs(result - sum) <= (roundings * Limits::epsilon() * peak) + flushed;
  }
};

Found find_wrong_float_sum(std::span<const float> input, std::span<const float> output) {
  const auto carries =
      chunk_prefixes(input.size(), [&](std::size_t i) -> double { return input[i]; });
  const auto peaks = map_chunks(input.size(), [&](Chunk chunk) {
    FloatSum sum{carries[chunk.index]};
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) sum.add(input[i]);
    return sum.peak;
  });
  return find_in_chunks(input.size(), [&](Chunk chunk) -> Found {
    FloatSum sum{carries[chunk.index], 0, chunk.begin};
    for (std::size_t c = 0; c < chunk.index; ++c) sum.peak = std::max(sum.peak, peaks[c]);
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      sum.add(input[i]);
      if (!sum.allows(output[i])) return i;
    }
    return std::nullopt;
  });
}

/// The j-th input i that is `kept` must satisfy `matches(i, j)`.
template <class Kept, class Matches>
Status check_compaction(std::size_t inputs, const Column& count, const Kept& kept,
                        const Matches& matches) {
  const auto starts = chunk_prefixes(inputs, [&](std::size_t i) -> std::size_t { return kept(i); });
  if (count[0] != starts.back()) {
    return wrong("the count is " + std::to_string(count[0]) + ", not " +
                 std::to_string(starts.back()));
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

/// `holds(segment, begin, end)` must be true of every segment.
template <class Holds> Status check_each(const Column& offsets, const char* how, Holds holds) {
  const auto starts = offsets.words();
  const auto test = [&](std::size_t s) { return holds(s, starts[s], starts[s + 1]); };
  return report(find_not(starts.size() - 1, test), how, "segment");
}

} // namespace

std::uint64_t ordered_key(const Column& keys, std::size_t i, std::uint32_t bits) {
  const TypeInfo& type = info(keys.type());
  const std::uint64_t sign = std::uint64_t{1} << ((8 * type.bytes) - 1);
  std::uint64_t key = keys[i];
  if (type.kind == TypeKind::signed_integer) key ^= sign;
  if (type.kind == TypeKind::floating_point) {
    const double x = type.bytes == 4 ? keys.as<float>()[i] : keys.as<double>()[i];
    key = std::isnan(x) ? ~std::uint64_t{0} : x < 0 ? ~key : key | sign;
  }
  return low_bits(key, bits != 0 ? bits : 8 * type.bytes);
}

void count_bins(const Column& input, std::size_t begin, std::size_t end,
                std::span<std::uint32_t> counts) {
  const double half = static_cast<double>(counts.size()) / 2;
  for (std::size_t i = begin; i < end; ++i) {
    if (input.type() != Type::f32) {
      if (input[i] < counts.size()) ++counts[input[i]];
    } else if (const float x = input.as<float>()[i]; x >= -1 && x < 1) {
      // Adding 1 first would round tiny negative samples up into the next bin.
      ++counts[static_cast<std::size_t>(std::floor(x * half) + half)];
    }
  }
}

Status check_copy(const Column& input, const Column& output) {
  const auto same = [&](std::size_t i) { return input[i] == output[i]; };
  return report(find_not(input.count(), same), "differs from the input");
}

Status check_scan(const Column& input, const Column& output) {
  const std::uint32_t width = 8 * size_of(input.type());
  const auto adds_up = [&](std::size_t i) {
    return output[i] == low_bits((i == 0 ? 0 : output[i - 1]) + input[i], width);
  };
  return report(input.type() == Type::f32
                    ? find_wrong_float_sum(input.as<float>(), output.as<float>())
                    : find_not(input.count(), adds_up),
                "is not the sum up to there");
}

Status check_sum(const Column& input, const Column& total) {
  const auto sums = chunk_prefixes(input.count(), [&](std::size_t i) { return input[i]; });
  const std::uint64_t sum = low_bits(sums.back(), 8 * size_of(input.type()));
  if (total[0] == sum) return {};
  return wrong("the sum is " + std::to_string(total[0]) + ", not " + std::to_string(sum));
}

Status check_segment_sums(const Column& input, const Column& offsets, const Column& sums,
                          bool totals) {
  return check_each(offsets, "has a wrong sum", [&](auto segment, auto begin, auto end) {
    FloatSum sum;
    for (std::size_t i = begin; i < end; ++i) {
      sum.add(input.as<float>()[i]);
      if (!totals && !sum.allows(sums.as<float>()[i])) return false;
    }
    return !totals || sum.allows(sums.as<float>()[segment]);
  });
}

Status check_sorted(const Column& input, const Column& keys, std::uint32_t bits) {
  const auto rises = [&](std::size_t i) {
    return i == 0 || ordered_key(keys, i - 1, bits) <= ordered_key(keys, i, bits);
  };
  if (const Found found = find_not(input.count(), rises)) return report(found, "is out of order");
  const auto difference = [&](std::size_t i) { return scramble(input[i]) - scramble(keys[i]); };
  if (chunk_prefixes(input.count(), difference).back() == 0) return {};
  return wrong("the keys are in order, but are not the input's");
}

Status check_segments(const Column& input, const Column& offsets, const Column& keys) {
  return check_each(offsets, "is not its input, sorted", [&](auto, auto begin, auto end) {
    std::uint64_t difference = 0;
    for (std::size_t i = begin; i < end; ++i) {
      if (i > begin && ordered_key(keys, i - 1) > ordered_key(keys, i)) return false;
      difference += scramble(input[i]) - scramble(keys[i]);
    }
    return difference == 0;
  });
}

Status check_order(const Column& input, const Column& order, std::uint32_t bits) {
  const auto from = order.words();
  const auto in_range = [&](std::size_t i) { return from[i] < from.size(); };
  if (const Found found = find_not(from.size(), in_range)) return report(found, "is not an index");
  // Pairs that rise strictly are distinct, so no index comes twice.
  const auto pair = [&](std::size_t i) {
    return std::pair{ordered_key(input, from[i], bits), from[i]};
  };
  const auto rises = [&](std::size_t i) { return i == 0 || pair(i - 1) < pair(i); };
  return report(find_not(from.size(), rises), "is out of stable order");
}

Status check_pairs(const Column& input, const Column& keys, const Column& order,
                   std::uint32_t bits) {
  if (Status ordered = check_order(input, order, bits); !ordered) return ordered;
  const auto paired = [&](std::size_t i) { return keys[i] == input[order.words()[i]]; };
  return report(find_not(input.count(), paired), "has another value's key");
}

Status check_odd_selected(const Column& input, const Column& output, const Column& count) {
  return check_compaction(
      input.count(), count, [&](std::size_t i) { return input[i] % 2 == 1; },
      [&](std::size_t i, std::size_t j) { return output[j] == input[i]; });
}

Status check_runs(const Column& input, const Column& keys, const Column* lengths,
                  const Column& count) {
  return check_compaction(
      input.count(), count, [&](std::size_t i) { return i == 0 || input[i - 1] != input[i]; },
      [&](std::size_t i, std::size_t j) {
        std::size_t end = i + 1;
        while (end < input.count() && input[end] == input[i]) ++end;
        return keys[j] == input[i] && (lengths == nullptr || (*lengths)[j] == end - i);
      });
}

Status check_histogram(const Column& input, const Column& counts) {
  const auto parts = map_chunks(input.count(), [&](Chunk chunk) {
    std::vector<std::uint32_t> part(counts.count());
    count_bins(input, chunk.begin, chunk.end, part);
    return part;
  });
  const auto close = [&](std::size_t bin) {
    double expected = 0;
    for (const auto& part : parts) expected += part[bin];
    const double slack = input.type() == Type::f32 ? 2 + (expected * 1e-4) : 0;
    return std::abs(counts.words()[bin] - expected) <= slack;
  };
  return report(find_not(counts.count(), close), "is not its bin's count");
}

Status check_buckets(const Column& input, const Column& keys, const Column& offsets,
                     std::uint32_t bits) {
  if (Status sorted = check_sorted(input, keys, bits); !sorted) return sorted;
  const auto starts_bucket = [&](std::size_t bucket) {
    const auto is_before = [=](std::uint32_t key) { return low_bits(key, bits) < bucket; };
    const auto grouped = keys.words();
    const auto start = std::ranges::partition_point(grouped, is_before) - grouped.begin();
    return std::cmp_equal(offsets[bucket], start);
  };
  return report(find_not(offsets.count(), starts_bucket), "is not its bucket's start");
}

Status check_permutation(const Column& order) {
  const auto picks = order.words();
  std::vector<bool> seen(picks.size());
  for (std::size_t i = 0; i < picks.size(); ++i) {
    if (picks[i] >= picks.size() || seen[picks[i]]) return report(i, "is out of range or repeated");
    seen[picks[i]] = true;
  }
  return {};
}

Status check_top(const Column& input, const Column& offsets, std::size_t k, const Column& keys,
                 const Column& order, Ties ties) {
  std::vector<std::uint8_t> picked(input.count());
  return check_each(offsets, "has a wrong top k", [&](auto segment, auto begin, auto end) {
    // Of two elements, the one with the greater score must come first.
    const auto score = [&](std::size_t i) {
      return std::pair{ordered_key(input, i), ties == Ties::any ? 0 : ~i};
    };
    std::size_t last = begin;
    for (std::size_t j = 0; j < std::min<std::size_t>(k, end - begin); ++j) {
      const std::size_t place = order.words()[(segment * k) + j];
      if (place >= end - begin) return false;
      const std::size_t i = begin + place;
      const bool in_order = j == 0 || score(last) >= score(i);
      if (!in_order || picked[i]++ != 0 || keys[(segment * k) + j] != input[i]) return false;
      last = i;
    }
    const auto bar = score(last);
    return !find_not(end - begin, [&](std::size_t place) {
      return score(begin + place) <= bar || picked[begin + place] != 0;
    });
  });
}

} // namespace upsweep::bench
