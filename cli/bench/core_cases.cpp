// The cases of copy, scan, reduce and sort.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "case.hpp"
#include "data/checks.hpp"

namespace upsweep::bench {
namespace {

Job copy(Arrays& arrays, const Column& in) {
  return {call(CopyDescriptor{.element = in.type()}, {.input = arrays.input(in),
                                                      .output = arrays.output(in.type()),
                                                      .count = arrays.count()}),
          [in](Results out) { return check_copy(in, out[0]); }};
}

template <Algorithm Forced = Algorithm::automatic> Job scan(Arrays& arrays, const Column& in) {
  return {
      call(
          ScanDescriptor{.type = in.type(), .algorithm = Forced},
          {.input = arrays.input(in), .output = arrays.output(in.type()), .count = arrays.count()}),
      [in](Results out) { return check_scan(in, out[0]); }};
}

Job reduce(Arrays& arrays, const Column& in) {
  return {
      call(ReduceDescriptor{.type = u32},
           {.input = arrays.input(in), .output = arrays.output(u32, 1), .count = arrays.count()}),
      [in](Results out) { return check_sum(in, out[0]); }};
}

Job sort_keys(Arrays& arrays, const Column& in) {
  return {call(SortDescriptor{.key = in.type()},
               {.keys = arrays.in_place(in), .count = arrays.count()}),
          [in](Results out) { return check_sorted(in, out[0]); }};
}

Job sort_pairs(Arrays& arrays, const Column& in) {
  return {call(SortDescriptor{.key = in.type(), .value = u32},
               {.keys = arrays.in_place(in),
                .values = arrays.in_place(indices(in.count())),
                .count = arrays.count()}),
          [in](Results out) { return check_pairs(in, out[0], out[1]); }};
}

template <std::uint32_t Bits> Job argsort(Arrays& arrays, const Column& in) {
  return {call(SortDescriptor{.key = in.type(), .output = SortOutput::indices},
               {.keys = arrays.input(in),
                .count = arrays.count(),
                .output_indices = arrays.output(u32),
                .bits = BitRange{0, Bits}}),
          [in](Results out) { return check_order(in, out[0], Bits); }};
}

void cpu_copy(const Column& in, const Column& out) {
  std::ranges::copy(in.bytes(), out.bytes().begin());
}

void cpu_scan(const Column& in, const Column& out) {
  in.visit([&]<class T>(std::span<T> x) {
    std::inclusive_scan(x.begin(), x.end(), out.as<T>().begin());
  });
}

void cpu_reduce(const Column& in, const Column& out) {
  const auto x = in.as<std::uint32_t>();
  out.as<std::uint32_t>()[0] = std::accumulate(x.begin(), x.end(), 0U);
}

void cpu_sort(const Column& in, const Column& out) {
  cpu_copy(in, out);
  out.visit([]<class T>(std::span<T> keys) {
    // NaNs have no place in the order that std::sort needs, so they go last first.
    const auto nans = std::ranges::partition(keys, [](T key) { return !std::isnan(key); });
    std::sort(keys.begin(), nans.begin());
  });
}

/// Sorts 32-bit keys with their indices beside them, and keeps the indices.
template <std::uint32_t Bits> void cpu_argsort(const Column& in, const Column& out) {
  std::vector<std::uint64_t> pairs(in.count());
  in.visit([&]<class T>(std::span<T> keys) {
    for (std::size_t i = 0; i < keys.size(); ++i) pairs[i] = (rank_of(keys[i], Bits) << 32U) | i;
  });
  std::ranges::sort(pairs);
  std::ranges::transform(pairs, out.as<std::uint32_t>().begin(),
                         [](std::uint64_t pair) { return static_cast<std::uint32_t>(pair); });
}

const Cases cases{
    {"copy", u32, copy, cpu_copy},
    {"scan-u32", u32, scan<>, cpu_scan, Workload::scan},
    {"scan-f32", f32, scan<>, cpu_scan, Workload::scan},
    {"scan-hierarchical", u32, scan<Algorithm::hierarchical>, cpu_scan, Workload::scan},
    {"reduce-u32", u32, reduce, cpu_reduce, Workload::reduce},
    {"sort-keys-u32", u32, sort_keys, cpu_sort, Workload::sort_keys},
    {"sort-keys-f32", f32, sort_keys, cpu_sort, Workload::sort_keys},
    {"sort-keys-u64", u64, sort_keys, cpu_sort, Workload::sort_wide},
    {"sort-pairs-u32", u32, sort_pairs, cpu_argsort<32>, Workload::sort_pairs},
    {"argsort-16bit", u32, argsort<16>, cpu_argsort<16>, Workload::sort_pairs},
    {"argsort-f32-normal", f32, argsort<32>, cpu_argsort<32>, Workload::sort_pairs,
     Distribution::normal},
    {.name = "sort-pairs-portable",
     .type = u32,
     .prepare = sort_pairs,
     .on_cpu = cpu_argsort<32>,
     .workload = Workload::sort_pairs,
     .portable = true},
};

} // namespace
} // namespace upsweep::bench
