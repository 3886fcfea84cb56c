#include "tuning/policy.hpp"

#include <algorithm>
#include <bit>

#include "core/text.hpp"

namespace upsweep::core {
namespace {

constexpr bool power_of_two = true;

#define TUNABLE(name, ...)                                                                         \
  Tunable { #name, &Policy::name, __VA_ARGS__ }
constexpr Tunable all[] = {
    TUNABLE(resident_threads, 1024, 1U << 24U),
    TUNABLE(cache_line_bytes, 16, 256, power_of_two),
    TUNABLE(native_doubles, 0, 1),
    TUNABLE(double_threads, 128, 1024),
    TUNABLE(double_items, 1, 64),
    TUNABLE(software_double_items, 1, 64),
    TUNABLE(native_halves, 0, 1),
    TUNABLE(banks, 1, 64, power_of_two),
    TUNABLE(direct_groups, 0, 65535),
    TUNABLE(threads, 128, 512, power_of_two),
    TUNABLE(streaming_threads, 128, 1024, power_of_two),
    TUNABLE(words_in_flight, 4, 32, power_of_two),
    TUNABLE(elements_in_flight, 16, 32, power_of_two),
    TUNABLE(gathers_in_flight, 1, 16),
    TUNABLE(words_cleared_with_count, 0, 1U << 20U),
    TUNABLE(totals_per_thread, 1, 16),
    TUNABLE(fold_step_bytes, 4, 128, power_of_two),
    TUNABLE(wide_sum_window, 1, 128),
    TUNABLE(payload_words_in_registers, 0, 16),
    TUNABLE(wide_scan_items, 1, 64),
    TUNABLE(raked_words, 1024, 1U << 16U),
    TUNABLE(raked_threads, 128, 1024, power_of_two),
    TUNABLE(listed_runs, 0, 100),
    TUNABLE(packed_select_bytes, 8, 64),
    TUNABLE(packed_look_back_items, 8, 64),
    TUNABLE(staged_segments, 0, 100),
    TUNABLE(run_look_back_threads, 128, 1024, power_of_two),
    TUNABLE(crowded_offsets, 0, 1024),
    TUNABLE(searching_threads, 128, 1024, power_of_two),
    TUNABLE(segment_threads, 128, 1024, power_of_two),
    TUNABLE(segment_items, 1, 32),
    TUNABLE(histogram_threads, 128, 1024, power_of_two),
    TUNABLE(histogram_counters, 256, 4096),
    TUNABLE(most_histogram_counters, 4096, 1U << 16U),
    TUNABLE(long_histogram, 0, max_count),
    TUNABLE(histogram_passes, 1, 8),
    TUNABLE(split_histogram, 0, max_count),
    TUNABLE(split_bins_per_sample, 1, 1024),
    TUNABLE(least_split_strip, 1, 64),
    TUNABLE(histogram_buckets, 2, 2048, power_of_two),
    TUNABLE(histogram_split_threads, 128, 1024, power_of_two),
    TUNABLE(histogram_bucket_threads, 128, 1024, power_of_two),
    TUNABLE(histogram_bucket_rows, 1, 8),
    TUNABLE(few_buckets, 0, max_count),
    TUNABLE(probes_for_few_buckets, 1, 31),
    TUNABLE(probes_for_many_buckets, 1, 31),
    TUNABLE(scatter_slots, 64, 1U << 14U),
    TUNABLE(long_scatter, 0, max_count),
    TUNABLE(scatters_in_flight, 1, 16),
    TUNABLE(short_scatter, 0, max_count),
    TUNABLE(exact_bins, 0, 1U << 26U),
    TUNABLE(exact_bins_per_element, 0, 64),
    TUNABLE(limbs_in_use, 1, 11),
    TUNABLE(sampled_term_place, 0, 31),
    TUNABLE(split_scatter, 1, 1U << 30U),
    TUNABLE(split_scatter_bins, 1, max_count),
    TUNABLE(local_scatter, 0, 101),
    TUNABLE(scatter_split_threads, 128, 1024, power_of_two),
    TUNABLE(scatter_split_rows, 1, 8),
    TUNABLE(scatter_bucket_rows, 1, 8),
    TUNABLE(search_probes, 1, 15),
    TUNABLE(few_queries, 0, max_count),
    TUNABLE(tree_queries, 0, max_count),
    TUNABLE(tree_keys_per_query, 1, max_count),
    TUNABLE(least_tree_keys, 1, max_count),
    TUNABLE(tree_node_words, 4, 16, power_of_two),
    TUNABLE(tree_top_words, 256, 8192, power_of_two),
    TUNABLE(path_threads, 128, 1024, power_of_two),
    TUNABLE(path_words, 1, 34),
    TUNABLE(short_path_words, 1, 34),
    TUNABLE(merge_block_threads, 128, 1024, power_of_two),
    TUNABLE(forward_merge_items, 0, 16),
    TUNABLE(self_cut_tiles, 0, 8192),
    TUNABLE(cut_probes, 1, 128, power_of_two),
    TUNABLE(expand_items, 4, 32, power_of_two),
    TUNABLE(expand_sources_per_output, 1, 1024),
    TUNABLE(top_k_most_picked, 0, 128),
    TUNABLE(top_k_pick_pairs, 0, 128),
    TUNABLE(top_k_keys_per_pick, 1, 1024),
    TUNABLE(top_k_pick_threads, 128, 256, power_of_two),
    TUNABLE(top_k_pick_fold, 1, 16, power_of_two),
    TUNABLE(top_k_pick_step, 2, 16, power_of_two),
    TUNABLE(top_k_short_pick, 0, max_count),
    TUNABLE(top_k_list_slots, 1, 2),
    TUNABLE(top_k_sieved_row, 1024, max_count),
    TUNABLE(top_k_sieved_keys, 0, max_count),
    TUNABLE(top_k_sieve_pairs, 0, 1U << 26U),
    TUNABLE(top_k_keys_per_pair, 1, max_count),
    TUNABLE(top_k_strands_per_ranker, 1, 256, power_of_two),
    TUNABLE(top_k_least_strands, 8, 64, power_of_two),
    TUNABLE(top_k_least_listed, 1, 1024, power_of_two),
    TUNABLE(top_k_parts_per_thread, 1, 4, power_of_two),
    TUNABLE(top_k_sorted_row, 0, max_count),
    TUNABLE(top_k_lone_row, 0, max_count),
    TUNABLE(top_k_bins, 1024, 2048, power_of_two),
    TUNABLE(top_k_sampled_results, 1, 4),
    TUNABLE(top_k_least_chunks, 1, 64),
    TUNABLE(top_k_long_row, 0, max_count),
    TUNABLE(top_k_spare_share, 1, 1024),
    TUNABLE(top_k_spare_keys, 0, 1U << 16U),
    TUNABLE(merge_tiles, 1, 64),
    TUNABLE(merge_short_keys, 0, max_count),
    TUNABLE(merge_float_keys, 0, max_count),
    TUNABLE(merge_threads, 128, 1024, power_of_two),
    TUNABLE(long_sort_tiles, 1, max_count),
    TUNABLE(digit_counters, 0, 8192),
    TUNABLE(sample_sort_digits, 3, 9),
    TUNABLE(spares_fxc, 0, 1),
    TUNABLE(pack_threads, 128, 1024, power_of_two),
    TUNABLE(pack_items, 4, 16),
    TUNABLE(large_pack_keys, 0, max_count),
    TUNABLE(pack_fill, 50, 100),
    TUNABLE(sample_items, 2, 16, power_of_two),
    TUNABLE(ways_per_pack, 1, 32, power_of_two),
    TUNABLE(samples_per_way, 1, 16, power_of_two),
    TUNABLE(interval_bins, 32, 128, power_of_two),
    TUNABLE(even_bin_keys, 0, 1U << 14U),
    TUNABLE(short_row_bytes, 0, 1U << 14U),
    TUNABLE(network_bytes, 4096, 1U << 16U),
    TUNABLE(network_items, 2, 32, power_of_two),
    TUNABLE(least_network_items, 2, 32, power_of_two),
    TUNABLE(short_segment_bytes, 12, 1U << 16U),
    TUNABLE(listed_tiles, 1, 1024),
    TUNABLE(merged_keys, 0, 1U << 24U),
    TUNABLE(merge_probes, 1, 15),
    TUNABLE(ragged_keys, 0, max_count),
    TUNABLE(few_segments, 0, 1U << 14U),
    TUNABLE(long_segments, 1, max_count),
    TUNABLE(block_slack, 100, 400),
    TUNABLE(least_block, 1, 1U << 15U),
    TUNABLE(least_block_threads, 256, 1024, power_of_two),
    TUNABLE(small_block, 0, 1U << 12U),
    TUNABLE(block_items, 1, 31),
    TUNABLE(block_route, 0, max_count),
    TUNABLE(merge_segment_keys, 0, 1U << 20U),
    TUNABLE(idle_pass_tiles, 0, max_count),
};
#undef TUNABLE

} // namespace

std::span<const Tunable> tunables() { return all; }

Status set_threshold(Policy& policy, const Threshold& threshold) {
  const auto& [name, value] = threshold;
  const Tunable* found = std::ranges::find(all, name, &Tunable::name);
  if (found == std::end(all))
    return Error{ErrorCode::invalid_argument, cat("no threshold is named '", name, "'")};
  if (value < found->least || value > found->most ||
      (found->power_of_two && !std::has_single_bit(value))) {
    return Error{ErrorCode::invalid_argument, cat(name, " is ", value, "; it must be ",
                                                  found->power_of_two ? "a power of two " : "",
                                                  "from ", found->least, " to ", found->most)};
  }
  policy.*found->member = value;
  return {};
}

} // namespace upsweep::core
