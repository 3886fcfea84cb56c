#pragma once

// Every number that was chosen by measuring. Any values within the bounds of policy.cpp give right
// results; they differ only in speed.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "upsweep/route.hpp"

namespace upsweep::core {

/// A vendor's routes and thresholds. The defaults serve a GPU that nobody has measured.
struct Policy {
  std::vector<Route> routes;

  // The device.

  std::uint32_t resident_threads = 256 * 1024; ///< Invocations that fill it.
  std::uint32_t cache_line_bytes = 128;
  std::uint32_t banks = 32; ///< Of workgroup memory.
  /// So many workgroups follow a GPU count by all starting, and ending at once if they are past it.
  /// More take an indirect dispatch, which WebGPU validates with a dispatch of its own.
  std::uint32_t direct_groups = 32;

  // Kernels that have no route.

  std::uint32_t threads = 256;
  std::uint32_t streaming_threads = 1024; ///< For one read of a long input.
  std::uint32_t words_in_flight = 16;     ///< That a thread loads at once, if they are neighbours.
  std::uint32_t gathers_in_flight = 4;    ///< The same, if they lie anywhere.
  std::uint32_t elements_in_flight = 32;  ///< Narrow ones take a register each once unpacked.
  /// Scratch that the kernel which reads a GPU count also clears. More would make a small count pay
  /// for a large capacity.
  std::uint32_t words_cleared_with_count = 16384;

  // Scan and select.

  /// Where each thread can fold so many earlier tiles' totals, no dispatch scans those.
  std::uint32_t totals_per_thread = 4;
  std::uint32_t fold_step_bytes = 64; ///< Of sums that a look-back folds in one step, in registers.
  std::uint32_t wide_sum_window = 64; ///< The longest look-back window for sums of several words.
  std::uint32_t payload_words_in_registers = 4; ///< A wider one is copied word by word.

  /// 1 if the GPU's f64 arithmetic, where a device offers it, is known to be IEEE 754's.
  std::uint32_t native_doubles = 0;
  /// A look-back over them then has this tile, in threads and words a thread, if it fits.
  std::uint32_t double_threads = 768;
  std::uint32_t double_items = 24;
  /// Otherwise a thread scans so many words of them. FXC takes over 20 s for twice as many.
  std::uint32_t software_double_items = 8;
  /// 1 if `unpack2x16float` is known to keep subnormals, infinities and NaN.
  std::uint32_t native_halves = 0;
  /// The words a thread up to which folds of 64-bit sums double a route's.
  std::uint32_t wide_scan_items = 16;
  /// A scan through workgroup memory has tiles of at most so many words, and without a look-back at
  /// most so many threads. Otherwise a core would hold too few of them.
  std::uint32_t raked_words = 16384;
  std::uint32_t raked_threads = 256;
  /// Heads, in percent of a tile, up to which a run-length encoding lists them.
  std::uint32_t listed_runs = 25;
  /// Of narrow elements that a thread selects from. With more, a core holds only one workgroup.
  std::uint32_t packed_select_bytes = 32;
  /// If those are fewer elements than this, a second read costs less than the tiles' look-backs.
  std::uint32_t packed_look_back_items = 8;

  /// The tile of a segmented reduction, in threads and words a thread.
  std::uint32_t segment_threads = 256;
  std::uint32_t searching_threads = 128; ///< Instead, if they must search for offsets.
  std::uint32_t segment_items = 16;
  std::uint32_t staged_segments = 25; ///< Totals that it writes together, in percent of its size.
  /// A reduction by key looks back only with so many threads. It pays for that in every tile, and
  /// with smaller ones a second read of the keys costs less.
  std::uint32_t run_look_back_threads = 1024;
  /// From so many offsets for each of its elements, a tile searches instead of reading them all.
  std::uint32_t crowded_offsets = 8;

  // Histogram and multisplit.

  std::uint32_t histogram_threads = 512;
  std::uint32_t histogram_counters = 4096;       ///< More would leave a core fewer workgroups.
  std::uint32_t most_histogram_counters = 12288; ///< Still better than counting in a buffer.
  std::uint32_t long_histogram = 1U << 22U; ///< Samples that fill the GPU at `streaming_threads`.
  std::uint32_t histogram_passes = 2;       ///< Over the samples, each for as many bins as fit.
  /// From so many samples on, more bins than that are counted by buckets.
  std::uint32_t split_histogram = 1U << 21U;
  std::uint32_t split_bins_per_sample = 2; ///< Not if there are more bins than this,
  std::uint32_t least_split_strip = 4;     ///< nor if a tile has fewer samples for each bucket.
  std::uint32_t histogram_buckets = 128;   ///< More only if their bins would not fit.
  std::uint32_t histogram_split_threads = 512;
  std::uint32_t histogram_bucket_threads = 1024;
  std::uint32_t histogram_bucket_rows = 3; ///< Vectors that a thread gathers at once.
  std::uint32_t few_buckets = 1024;        ///< Their offsets are searched with more probes at once.
  std::uint32_t probes_for_few_buckets = 15;
  std::uint32_t probes_for_many_buckets = 2;

  // Scatter-reduce.

  std::uint32_t scatter_slots = 3000;     ///< Of a long input's cache: two workgroups fit a core.
  std::uint32_t long_scatter = 1U << 20U; ///< From here on, a thread loads
  std::uint32_t scatters_in_flight = 4;   ///< so many elements at once.
  /// So few elements take `threads` a workgroup, and so more cores, unless those would share many
  /// bins.
  std::uint32_t short_scatter = 1U << 17U;
  /// Floats are summed exactly in so many bins and so many more for each element, or else sorted.
  std::uint32_t exact_bins = 1U << 20U;
  std::uint32_t exact_bins_per_element = 1;
  std::uint32_t limbs_in_use = 3; ///< The cache expects so many words of an exact sum to change.
  /// The lowest bit of a sample's greatest term, in its word. The bits above it make carries rare.
  std::uint32_t sampled_term_place = 3;
  /// From so many floats on, in at least so many bins, sums go by buckets; but not if this
  /// percentage of a sample meets a sector of the sums again. No count reaches the default.
  std::uint32_t split_scatter = 1U << 30U;
  std::uint32_t split_scatter_bins = 1U << 15U;
  std::uint32_t local_scatter = 20;
  std::uint32_t scatter_split_threads = 1024;
  std::uint32_t scatter_split_rows = 3;  ///< Vectors that a thread splits,
  std::uint32_t scatter_bucket_rows = 3; ///< and that it gathers at once.

  // Search.

  std::uint32_t search_probes = 3;        ///< That a query makes at once,
  std::uint32_t few_queries = 1U << 12U;  ///< if there are no more than these.
  std::uint32_t tree_queries = 1U << 19U; ///< They repay building a tree over the keys,
  std::uint32_t tree_keys_per_query = 32; ///< if the keys are no more than so many times as many,
  std::uint32_t least_tree_keys = 1U << 10U; ///< and at least these.
  std::uint32_t tree_node_words = 8;
  std::uint32_t tree_top_words = 4096; ///< In workgroup memory.

  // Merge, merge sort and expand.

  std::uint32_t path_threads = 256;
  std::uint32_t path_words = 11;           ///< Of a thread's keys in a merge,
  std::uint32_t short_path_words = 7;      ///< and where so few make at most `self_cut_tiles`.
  std::uint32_t merge_block_threads = 512; ///< That sort a merge sort's first runs.
  std::uint32_t forward_merge_items = 8;   ///< With more, a workgroup sort merges from both ends.
  std::uint32_t self_cut_tiles = 512; ///< So many search for their cuts, which saves a dispatch.
  std::uint32_t cut_probes = 8;       ///< The threads that search for one cut in that dispatch.
  std::uint32_t expand_items = 8;
  std::uint32_t expand_sources_per_output = 32; ///< A tile with more searches for each output.

  // Top-k.

  std::uint32_t top_k_most_picked = 90;  ///< The largest k that is picked from tiles.
  std::uint32_t top_k_pick_pairs = 4;    ///< Nor may its square be more than this for each key.
  std::uint32_t top_k_keys_per_pick = 8; ///< A padded row with fewer for each result is sorted.
  std::uint32_t top_k_pick_threads = 256;
  std::uint32_t top_k_pick_fold = 16;          ///< The most threads that one delegate stands for.
  std::uint32_t top_k_pick_step = 16;          ///< The most entries that a thread compares at once.
  std::uint32_t top_k_short_pick = 1U << 20U;  ///< Up to so many keys, a thread holds one vector.
  std::uint32_t top_k_list_slots = 2;          ///< For keys that meet a limit, for each delegate.
  std::uint32_t top_k_sieved_row = 3U << 14U;  ///< A shorter row is not sieved,
  std::uint32_t top_k_sieved_keys = 1U << 22U; ///< nor are fewer keys if they can be picked.
  /// The square of k, times the rows, may be this much in a sieve, or one for so many keys.
  std::uint32_t top_k_sieve_pairs = 1U << 22U;
  std::uint32_t top_k_keys_per_pair = 4;
  std::uint32_t top_k_strands_per_ranker = 32;
  std::uint32_t top_k_least_strands = 32;
  std::uint32_t top_k_least_listed = 256;   ///< A sieve's list has room as if for so many strands.
  std::uint32_t top_k_parts_per_thread = 2; ///< Of a sieve, for each resident thread.
  std::uint32_t top_k_sorted_row = 1024; ///< Up to here, a sort is quicker than a radix selection,
  std::uint32_t top_k_lone_row = 1U << 15U; ///< and up to here, one workgroup is quicker than many.
  std::uint32_t top_k_least_chunks = 3;     ///< It is too, unless each row can have so many.
  std::uint32_t top_k_bins = 2048;
  /// Of the best k, how many a sampling thread expects to meet. With more, the k-th key is less
  /// often past the guess; with fewer, the guess is narrower.
  std::uint32_t top_k_sampled_results = 3;
  /// From here on, a sample costs less than a pass, and so does sorting spare keys: one in so many,
  /// and so many more.
  std::uint32_t top_k_long_row = 1U << 20U;
  std::uint32_t top_k_spare_share = 24;
  std::uint32_t top_k_spare_keys = 1024;

  // Sort.

  std::uint32_t merge_tiles = 20; ///< A merge's work grows with the square of its tiles.
  std::uint32_t merge_short_keys = 1U
                                   << 15U; ///< Fewer for keys of two digits, whose passes are few,
  std::uint32_t merge_float_keys = 1U << 16U; ///< and for floats, whose tiles are slow to sort.
  std::uint32_t merge_threads = 128;
  /// A sort is long from so many tiles on: each core runs several in turn, which hides a slow one.
  std::uint32_t long_sort_tiles = 300;
  std::uint32_t digit_counters = 4096; ///< In a long sort's first read, copies included.

  // Sample sort, and the finish that it shares with the hybrid.

  std::uint32_t sample_sort_digits = 4; ///< Keys with fewer take OneSweep.
  /// 1 if FXC may compile these. It takes about 15 s for 64-bit keys, so their inner loops then
  /// stay rolled, and f64 keys take OneSweep.
  std::uint32_t spares_fxc = 0;
  std::uint32_t pack_threads = 256; ///< More if the input is too long for two levels.
  std::uint32_t pack_items = 8;
  std::uint32_t large_pack_keys = max_count; ///< From so many on, a pack is twice as large.
  std::uint32_t pack_fill = 75; ///< In percent. Packs that are emptier on average fail the sort.
  /// With fewer of either, chance would make a way larger than a pack more often than once in
  /// thousands of sorts.
  std::uint32_t ways_per_pack = 8;
  std::uint32_t samples_per_way = 8;
  std::uint32_t sample_items = 8;   ///< The most samples that a thread sorts.
  std::uint32_t interval_bins = 32; ///< For each key that a pack draws,
  std::uint32_t even_bin_keys = 48; ///< which it does if keys meet so many in evenly spaced bins.

  // Segmented sort.

  std::uint32_t network_bytes = 16384;   ///< Of a tile's tokens.
  std::uint32_t network_items = 16;      ///< A thread's tokens,
  std::uint32_t least_network_items = 8; ///< or so few, if they hold a row.
  std::uint32_t short_row_bytes = 2048;  ///< Of a row's tokens, up to which the network beats bins.
  std::uint32_t short_segment_bytes = 8192; ///< The same, where blocks cannot be cut to size.
  std::uint32_t listed_tiles = 16;          ///< Whose segments one workgroup groups by length.
  std::uint32_t merged_keys = 32768; ///< Longer segments take radix passes instead of merges.
  std::uint32_t merge_probes = 3;    ///< That a search for a merge's cut makes at once.
  /// Keys that repay a ragged sort's dispatches, if the mean length is above `least_block`.
  std::uint32_t ragged_keys = 1U << 22U;

  std::uint32_t few_segments = 1024; ///< They get a workgroup each, however short.
  std::uint32_t long_segments = 512; ///< From this mean length on, any number do.
  std::uint32_t block_slack = 175;   ///< A block's size, in percent of the mean length.
  std::uint32_t least_block = 2048;  ///< A smaller one would leave too many segments to the passes.
  std::uint32_t least_block_threads = 256;
  std::uint32_t small_block = 1024;      ///< A shorter row takes the smallest workgroup instead.
  std::uint32_t block_items = 18;        ///< More keys and their labels would not fit in registers.
  std::uint32_t block_route = 1U << 20U; ///< Blocks take the route of at least so many keys.
  /// Keys for which a merge is bearable even if, against the odds, they are all one segment.
  std::uint32_t merge_segment_keys = 1U << 17U;
  /// Tiles for which passes with nothing to do cost less than finding that out.
  std::uint32_t idle_pass_tiles = 512;
};

/// A member of Policy that a Threshold may set.
struct Tunable {
  std::string_view name;
  std::uint32_t Policy::* member;
  std::uint32_t least = 0;
  std::uint32_t most = 0;
  bool power_of_two = false;
};

std::span<const Tunable> tunables();

/// Refuses an unknown name, and a value out of bounds.
Status set_threshold(Policy& policy, const Threshold& threshold);

} // namespace upsweep::core
