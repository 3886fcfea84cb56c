// The cases of the primitives that stand on scan and sort.

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>

#include "case.hpp"
#include "data/checks.hpp"

namespace upsweep::bench {
namespace {

constexpr std::uint32_t bins = 256;
constexpr std::uint32_t longest_segment = 2000;

std::uint32_t top_count(const Column& in) {
  return static_cast<std::uint32_t>(std::min<std::size_t>(in.count(), 1024));
}

Job histogram(Arrays& arrays, const Column& in) {
  return {call(HistogramDescriptor{.type = f32}, {.input = arrays.input(in),
                                                  .output = arrays.output(u32, bins),
                                                  .count = arrays.count(),
                                                  .bins = {bins, -1, 1}}),
          [in](Results out) { return check_histogram(in, out[0]); }};
}

Job select_half(Arrays& arrays, const Column& in) {
  return {call(SelectDescriptor{.predicate = "return x % 2u == 1u;"},
               {.input = arrays.input(in),
                .count = arrays.count(),
                .output = arrays.output(u32),
                .output_count = arrays.output(u32, 1)}),
          [in](Results out) { return check_odd_selected(in, out[0], out[1]); }};
}

Job run_length(Arrays& arrays, const Column& in) {
  return {call(RunLengthDescriptor{}, {.keys = arrays.input(in),
                                       .count = arrays.count(),
                                       .output_keys = arrays.output(u32),
                                       .output_lengths = arrays.output(u32),
                                       .output_count = arrays.output(u32, 1)}),
          [in](Results out) { return check_runs(in, out[0], out[1], out[2]); }};
}

Job multisplit(Arrays& arrays, const Column& in) {
  return {call(MultisplitDescriptor{}, {.keys = arrays.input(in),
                                        .count = arrays.count(),
                                        .bins = {bins},
                                        .output_keys = arrays.output(u32),
                                        .output_offsets = arrays.output(u32, bins + 1)}),
          [in](Results out) { return check_buckets(in, out[0], out[1]); }};
}

Job permutation(Arrays& arrays, const Column& /*in*/) {
  return {call(PermutationDescriptor{},
               {.output = arrays.output(u32), .count = arrays.count(), .seed = 1}),
          [](Results out) { return check_permutation(out[0]); }};
}

Job top_k(Arrays& arrays, const Column& in) {
  const std::uint32_t k = top_count(in);
  return {call(TopKDescriptor{.key = u32}, {.keys = arrays.input(in),
                                            .count = arrays.count(),
                                            .k = k,
                                            .output_keys = arrays.output(u32, k),
                                            .output_indices = arrays.output(u32, k)}),
          [in](Results out) { return check_top(in, out[0], out[1]); }};
}

Job segmented_sort(Arrays& arrays, const Column& in) {
  const Column offsets = segment_offsets(in.count(), longest_segment);
  return {call(SegmentedSortDescriptor{}, {.keys = arrays.input(in),
                                           .count = arrays.count(),
                                           .segments = {arrays.input(offsets), offsets.count() - 1},
                                           .output_keys = arrays.output(u32)}),
          [in, offsets](Results out) { return check_segments(in, offsets, out[0]); }};
}

void cpu_histogram(const Column& in, const Column& out) {
  const auto counts = out.as<std::uint32_t>();
  std::ranges::fill(counts.first(std::min<std::size_t>(bins, counts.size())), 0);
  for (const float x : in.as<float>()) {
    if (x >= -1 && x < 1)
      ++counts[std::min(static_cast<std::size_t>((x + 1) * bins / 2), counts.size() - 1)];
  }
}

void cpu_select(const Column& in, const Column& out) {
  std::ranges::copy_if(in.as<std::uint32_t>(), out.as<std::uint32_t>().begin(),
                       [](std::uint32_t x) { return x % 2 == 1; });
}

void cpu_permutation(const Column& /*in*/, const Column& out) {
  const auto order = out.as<std::uint32_t>();
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::shuffle(order, std::mt19937_64{order.size()});
}

void cpu_top_k(const Column& in, const Column& out) {
  std::ranges::partial_sort_copy(in.as<std::uint32_t>(),
                                 out.as<std::uint32_t>().first(top_count(in)), std::greater{});
}

void cpu_segmented_sort(const Column& in, const Column& out) {
  std::ranges::copy(in.bytes(), out.bytes().begin());
  const Column offsets = segment_offsets(in.count(), longest_segment);
  const auto ends = offsets.as<std::uint32_t>();
  for (std::size_t s = 1; s < ends.size(); ++s) {
    std::ranges::sort(out.as<std::uint32_t>().subspan(ends[s - 1], ends[s] - ends[s - 1]));
  }
}

const Cases cases{
    {"histogram-f32", f32, histogram, cpu_histogram},
    {"select-half", u32, select_half, cpu_select, Workload::scan},
    {"run-length", u32, run_length, nullptr, Workload::scan},
    {"multisplit-256", u32, multisplit, nullptr, Workload::sort_keys},
    {"permutation", u32, permutation, cpu_permutation, Workload::sort_pairs},
    {"top-k-1024", u32, top_k, cpu_top_k},
    {"segmented-sort", u32, segmented_sort, cpu_segmented_sort, Workload::sort_keys},
};

} // namespace
} // namespace upsweep::bench
