#include "case.hpp"

namespace upsweep::bench {

std::span<const Case> all_cases() {
  using enum Work;
  using enum Distribution;
  static constexpr Case cases[] = {
      {"copy", copy, u32},
      {"scan-u32", scan, u32},
      {"scan-f32", scan, f32},
      {"scan-hierarchical", scan, u32, uniform, {.hierarchical = true}},
      {"reduce-u32", reduce, u32},
      {"sort-keys-u32", sort_keys, u32},
      {"sort-keys-f32", sort_keys, f32},
      {"sort-keys-u64", sort_keys, u64},
      {"sort-pairs-u32", sort_pairs, u32},
      {"argsort-16bit", argsort, u32, uniform, {.bits = 16}},
      {"argsort-f32-normal", argsort, f32, normal},
      {"sort-pairs-portable", sort_pairs, u32, uniform, {.portable = true}},
      {"histogram-f32", histogram, f32, uniform, {.bins = 256}},
      {"select-half", select, u32},
      {"run-length", run_length, u32},
      {"multisplit-256", multisplit, u32, uniform, {.bits = 8, .bins = 256}},
      {"permutation", permutation, u32},
      {"top-k-1024", top_k, u32, uniform, {.k = 1024}},
      {"segmented-sort", segmented_sort, u32, uniform, {.lengths = Lengths::even}},

      {"sort-pairs-timestamps", sort_pairs, i64, timestamps},
      {"sort-keys-prices", sort_keys, f64, prices},
      {"sort-keys-edges", sort_keys, u64, edges},
      {"sort-pairs-morton63", sort_pairs, u64, morton, {.bits = 63}},
      {"sort-pairs-tile-depth", sort_pairs, u64, tile_depth, {.bits = 45}},
      {"sort-pairs-depths", sort_pairs, f32, depths},
      {"sort-pairs-morton30", sort_pairs, u32, morton, {.bits = 30}},
      {"sort-pairs-cells", sort_pairs, u32, cells, {.bits = 21}},

      {"segmented-sum-graph", segmented_sum, f32, uniform, {.lengths = Lengths::graph}},
      {"segmented-sum-tiles", segmented_sum, f32, uniform, {.lengths = Lengths::tiles}},
      {"row-sum-4", segmented_sum, f32, uniform, {.row_length = 4}},
      {"row-sum-4096", segmented_sum, f32, uniform, {.row_length = 4096}},
      {"row-sum-151936", segmented_sum, f32, uniform, {.row_length = 151'936}},
      {"segmented-scan-graph", segmented_scan, f32, uniform, {.lengths = Lengths::graph}},
      {"row-scan-4096", segmented_scan, f32, uniform, {.row_length = 4096}},
      {"reduce-by-key-graph", reduce_by_key, f32, uniform, {.lengths = Lengths::graph}},
      {"run-length-graph", run_length, u32, graph},
      {"row-sort-8", segmented_sort, f32, normal, {.row_length = 8}},
      {"row-sort-32", segmented_sort, f32, normal, {.row_length = 32}},
      {"row-sort-4096", segmented_sort, f32, normal, {.row_length = 4096}},
      {"segmented-sort-tiles", segmented_sort, f32, depths, {.lengths = Lengths::tiles}},
      {"argsort-fused-depths", depth_argsort, f32, depths},
      {"median-f32", median, f32, normal},
      {"top-k-f32-50", top_k, f32, normal, {.k = 50}},
      {"top-k-f32-1024", top_k, f32, normal, {.k = 1024}},
      {"top-k-f32-2m", top_k, f32, normal, {.k = 1U << 21U}},
      {"row-top-8-of-256", top_k, f32, normal, {.row_length = 256, .k = 8}},
      {"row-top-2048-of-32768", top_k, f32, normal, {.row_length = 32'768, .k = 2048}},
      {"histogram-u8", histogram, u8, normal, {.bins = 256}},
      {"histogram-ids", histogram, i32, ids, {.bins = 1U << 21U}},
      {"scan-i64", scan, i64},
      {"argmax-f32", argmax, f32, normal},
      {"sort-keys-u8", sort_keys, u8},
      {"scan-u8", scan, u8},
      {"scan-f64", scan, f64},
      {"reduce-u8", reduce, u8},
      {"reduce-f16", reduce, f16},
      {"reduce-f64", reduce, f64},
  };
  return cases;
}

} // namespace upsweep::bench
