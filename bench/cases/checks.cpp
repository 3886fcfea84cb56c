#include "checks.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "inputs.hpp"
#include "verify/keys.hpp"
#include "verify/parallel.hpp"

namespace upsweep::bench {
namespace {

template <class... Parts> Error wrong(const Parts&... parts) {
  return {ErrorCode::device, core::cat("wrong result: ", parts...)};
}

/// Tests each index below `count` on all cores, and names the lowest one that fails.
Status check_all(const char* what, std::size_t count, const char* failure, const auto& holds) {
  std::atomic<std::size_t> first = count;
  verify::for_each_index(count, [&](std::size_t i) {
    std::size_t known = first.load(std::memory_order_relaxed);
    if (i >= known || holds(i)) return;
    while (i < known && !first.compare_exchange_weak(known, i)) {
    }
  });
  if (first == count) return {};
  return wrong(what, " ", first.load(), " ", failure);
}

Status check_count(const Column& count, std::size_t expected) {
  if (count[0] == expected) return {};
  return wrong("the count is ", count[0], ", not ", expected);
}

/// Whether two ranges hold the same elements in any order, by a sum of their hashes.
bool same_elements(const Column& a, const Column& b, std::size_t begin, std::size_t end) {
  std::uint64_t difference = 0;
  for (std::size_t i = begin; i < end; ++i) difference += scramble(a[i]) - scramble(b[i]);
  return difference == 0;
}

/// Whether a float sum of so many terms may differ this much from their f64 sum. No partial sum is
/// over twice the largest prefix, which bounds each rounding, and roundings add up like a random
/// walk. A GPU may also drop subnormals.
template <class T> bool is_rounding(T result, double sum, double largest_prefix, double terms) {
  using Limits = std::numeric_limits<T>;
  const bool may_overflow = !(largest_prefix + std::abs(sum) <= Limits::max());
  const double slack = (64 + (4 * std::sqrt(terms))) * Limits::epsilon() * largest_prefix;
  return may_overflow || std::abs(result - sum) <= slack + (terms * Limits::min());
}

} // namespace

std::uint64_t ordered_key(const Column& keys, std::size_t i, std::uint32_t bits) {
  return verify::key_field(keys.type(), keys[i], {0, bits != 0 ? bits : 8 * size_of(keys.type())});
}

std::vector<std::uint32_t> count_bins(const Column& input, std::size_t bins) {
  std::vector<std::uint32_t> counts(bins);
  const double half = static_cast<double>(bins) / 2;
  for (std::size_t i = 0; i < input.count(); ++i) {
    if (input.type() != Type::f32) {
      if (input[i] < bins) ++counts[input[i]];
    } else if (const float x = input.as<float>()[i]; x >= -1 && x < 1) {
      // Adding 1 first would round tiny negative samples up into the next bin.
      ++counts[static_cast<std::size_t>(std::floor(x * half) + half)];
    }
  }
  return counts;
}

Status check_copy(const Column& input, const Column& output) {
  return check_all("element", input.count(), "differs from the input",
                   [&](std::size_t i) { return input[i] == output[i]; });
}

Status check_doubled_sums(const Column& xs, const Column& ys, const Column& sums) {
  return check_all("element", xs.count(), "is not 2 x + y", [&](std::size_t i) {
    const float expected = (2 * xs.as<float>()[i]) + ys.as<float>()[i];
    return sums.as<float>()[i] == expected || !std::isfinite(expected);
  });
}

Status check_scan(const Column& input, const Column& output) {
  if (verify::is_float(input.type())) {
    return check_segment_sums(input, segment_offsets(input.count(), Lengths::rows), output, false);
  }
  const std::uint64_t mask = verify::low_bytes(size_of(output.type()));
  return check_all("element", input.count(), "is not the sum up to there", [&](std::size_t i) {
    return output[i] == (((i == 0 ? 0 : output[i - 1]) + input[i]) & mask);
  });
}

Status check_running_maximum(const Column& input, const Column& output) {
  return check_all("element", input.count(), "is not the greatest up to there", [&](std::size_t i) {
    const std::uint64_t before = i == 0 ? 0 : ordered_key(output, i - 1);
    return ordered_key(output, i) == std::max(before, ordered_key(input, i));
  });
}

Status check_sum(const Column& input, const Column& total) {
  if (verify::is_float(input.type())) {
    return check_segment_sums(input, segment_offsets(input.count(), Lengths::rows), total, true);
  }
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < input.count(); ++i) sum += static_cast<std::uint32_t>(input[i]);
  if (total[0] == sum) return {};
  return wrong("the sum is ", total[0], ", not ", sum);
}

Status check_segment_sums(const Column& input, const Column& offsets, const Column& sums,
                          bool totals) {
  for (std::size_t segment = 0; segment + 1 < offsets.count(); ++segment) {
    const std::size_t begin = offsets[segment];
    const std::size_t end = offsets[segment + 1];
    double sum = 0;
    double largest = 0;
    for (std::size_t i = begin; i < end; ++i) {
      sum += verify::key_value(input.type(), input[i]);
      largest = std::max(largest, std::abs(sum));
      if (totals && i + 1 < end) continue;
      const std::size_t at = totals ? segment : i;
      const auto terms = static_cast<double>(i + 1 - begin);
      if (sums.type() == Type::f64 ? !is_rounding(sums.as<double>()[at], sum, largest, terms)
                                   : !is_rounding(sums.as<float>()[at], sum, largest, terms)) {
        return wrong("element ", at, " is not the sum up to there");
      }
    }
  }
  return {};
}

Status check_sorted(const Column& input, const Column& keys, std::uint32_t bits) {
  Status rising = check_all("element", input.count(), "is out of order", [&](std::size_t i) {
    return i == 0 || ordered_key(keys, i - 1, bits) <= ordered_key(keys, i, bits);
  });
  if (!rising || same_elements(input, keys, 0, input.count())) return rising;
  return wrong("the keys are in order, but are not the input's");
}

Status check_segments(const Column& input, const Column& offsets, const Column& keys,
                      const Column* order) {
  return check_all("segment", offsets.count() - 1, "is not its input, sorted", [&](std::size_t s) {
    for (std::size_t i = offsets[s] + 1; i < offsets[s + 1]; ++i) {
      if (verify::key_less(keys.type(), keys[i], keys[i - 1])) return false;
    }
    for (std::size_t i = offsets[s]; order != nullptr && i < offsets[s + 1]; ++i) {
      const std::size_t from = (*order)[i];
      if (from < offsets[s] || from >= offsets[s + 1] || keys[i] != input[from]) return false;
      const bool is_tie = i > offsets[s] && !verify::key_less(keys.type(), keys[i - 1], keys[i]);
      if (is_tie && from <= (*order)[i - 1]) return false;
    }
    return same_elements(input, keys, offsets[s], offsets[s + 1]);
  });
}

Status check_order(const Column& input, const Column& order, std::uint32_t bits) {
  // Pairs that rise strictly are distinct, so no index comes twice.
  const auto pair = [&](std::size_t i) {
    return std::pair{ordered_key(input, order[i], bits), order[i]};
  };
  const std::size_t n = input.count();
  return check_all("element", n, "is not the next index in stable order", [&](std::size_t i) {
    return order[i] < n && (i == 0 || (order[i - 1] < n && pair(i - 1) < pair(i)));
  });
}

Status check_pairs(const Column& input, const Column& keys, const Column& order,
                   std::uint32_t bits) {
  if (Status ordered = check_order(input, order, bits); !ordered) return ordered;
  return check_all("element", input.count(), "has another value's key",
                   [&](std::size_t i) { return keys[i] == input[order[i]]; });
}

Status check_selected(const Column& input, const Column& output, const Column& count) {
  const Type type = input.type();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < input.count(); ++i) {
    const bool passes =
        verify::is_float(type) ? verify::key_value(type, input[i]) > 0 : input[i] % 2 == 1;
    if (passes && output[kept++] != input[i])
      return wrong("element ", kept - 1, " is not the next that passes");
  }
  return check_count(count, kept);
}

Status check_runs(const Column& input, const Column& keys, const Column* lengths,
                  const Column& count) {
  const auto in = input.words();
  std::size_t run = 0;
  for (std::size_t begin = 0, end = 0; begin < in.size(); begin = end, ++run) {
    while (end < in.size() && in[end] == in[begin]) ++end;
    if (keys[run] != in[begin] || (lengths != nullptr && (*lengths)[run] != end - begin)) {
      return wrong("run ", run, " has another key or length");
    }
  }
  return check_count(count, run);
}

Status check_histogram(const Column& input, const Column& counts) {
  const std::vector<std::uint32_t> exact = count_bins(input, counts.count());
  return check_all("bin", exact.size(), "has another count", [&](std::size_t bin) {
    const double expected = exact[bin];
    const double slack = input.type() == Type::f32 ? 2 + (expected * 1e-4) : 0;
    return std::abs(counts.words()[bin] - expected) <= slack;
  });
}

Status check_buckets(const Column& input, const Column& keys, const Column& offsets,
                     std::uint32_t bits) {
  if (Status sorted = check_sorted(input, keys, bits); !sorted) return sorted;
  const auto grouped = keys.words();
  return check_all("bucket", offsets.count(), "starts elsewhere", [&](std::size_t bucket) {
    const auto is_before = [=](std::uint32_t key) { return key % (1U << bits) < bucket; };
    const auto start = std::ranges::partition_point(grouped, is_before) - grouped.begin();
    return std::cmp_equal(offsets[bucket], start);
  });
}

Status check_permutation(const Column& order) {
  std::vector<bool> seen(order.count());
  for (const std::uint32_t index : order.words()) {
    if (index >= seen.size() || seen[index]) return wrong(index, " is out of range or repeated");
    seen[index] = true;
  }
  return {};
}

Status check_nth(const Column& input, std::size_t n, const Column& key) {
  const std::uint64_t found = ordered_key(key, 0);
  std::size_t below = 0;
  std::size_t through = 0;
  for (std::size_t i = 0; i < input.count(); ++i) {
    const std::uint64_t other = ordered_key(input, i);
    below += other < found ? 1 : 0;
    through += other <= found ? 1 : 0;
  }
  if (below <= n && n < through) return {};
  return wrong("the key belongs at the places from ", below, " to before ", through, ", not ", n);
}

Status check_top(const Column& input, const Column& offsets, std::size_t k, const Column& keys,
                 const Column& order, Ties ties) {
  std::vector<std::uint8_t> picked(input.count());
  // Of two elements, the one with the greater score must come first.
  const auto score = [&](std::size_t i) {
    return std::pair{ordered_key(input, i), ties == Ties::any ? 0 : ~i};
  };
  return check_all("row", offsets.count() - 1, "has another top k", [&](std::size_t row) {
    const std::size_t begin = offsets[row];
    const std::size_t length = offsets[row + 1] - begin;
    auto last = std::pair{~std::uint64_t{0}, ~std::size_t{0}};
    for (std::size_t at = row * k; at < (row * k) + std::min(k, length); ++at) {
      if (order[at] >= length) return false;
      const std::size_t i = begin + order[at];
      if (score(i) > last || picked[i]++ != 0 || keys[at] != input[i]) return false;
      last = score(i);
    }
    return bool{check_all("", length, "", [&](std::size_t place) {
      return score(begin + place) <= last || picked[begin + place] != 0;
    })};
  });
}

Status check_places(const Column& keys, std::size_t row_length, const Column& queries,
                    const Column& places) {
  return check_all("query", queries.count(), "belongs elsewhere", [&](std::size_t i) {
    const std::size_t begin = i / row_length * row_length;
    const std::size_t end = std::min(begin + row_length, keys.count());
    const std::size_t at = begin + places[i];
    const std::uint64_t query = ordered_key(queries, i);
    return at <= end && (at == begin || ordered_key(keys, at - 1) < query) &&
           (at == end || ordered_key(keys, at) >= query);
  });
}

Status check_scattered(const Column& values, const Column& indices, bool sums,
                       const Column& totals) {
  struct Bin {
    double sum = 0, magnitude = 0, terms = 0;
    double greatest = -std::numeric_limits<double>::infinity();
    std::uint32_t wrapped = 0;
  };
  std::vector<Bin> bins(totals.count());
  for (std::size_t i = 0; i < values.count(); ++i) {
    Bin& bin = bins[indices[i]];
    const double x = values.as<float>()[i];
    bin = {bin.sum + x, bin.magnitude + std::abs(x), bin.terms + 1,
           std::isnan(x) ? x : std::max(bin.greatest, x), bin.wrapped + values.words()[i]};
  }
  return check_all("bin", bins.size(), "has another total", [&](std::size_t k) {
    using Limits = std::numeric_limits<float>;
    const Bin& bin = bins[k];
    const double total = totals.as<float>()[k];
    if (values.type() != Type::f32) return totals[k] == bin.wrapped;
    if (!sums) return total == bin.greatest || (std::isnan(total) && std::isnan(bin.greatest));
    return !(bin.magnitude <= Limits::max()) ||
           std::abs(total - bin.sum) <=
               bin.terms * ((Limits::epsilon() * bin.magnitude) + Limits::min());
  });
}

} // namespace upsweep::bench
