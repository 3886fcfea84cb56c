#include "verify/case.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

namespace upsweep::verify {
namespace {

// Little-endian bytes as one number.
std::string hex(std::span<const std::byte> bytes) {
  constexpr char digits[] = "0123456789abcdef";
  std::string text = "0x";
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
    text += {digits[std::to_integer<int>(*byte) / 16], digits[std::to_integer<int>(*byte) % 16]};
  }
  return text;
}

} // namespace

std::vector<Route> small_tile_routes() {
  std::vector<Route> routes{{Workload::scan, 30, Algorithm::single_pass, 128, 4, false, 4, 2},
                            {Workload::reduce, 30, Algorithm::hierarchical, 128, 4}};
  for (const Workload sort : {Workload::sort_keys, Workload::sort_pairs, Workload::sort_wide}) {
    routes.push_back({sort, 30, Algorithm::onesweep, 256, 2, false, 2, 2});
  }
  return routes;
}

std::vector<Threshold> small_network_thresholds() {
  return {{"network_bytes", 4096},
          {"short_row_bytes", 4096},
          {"short_segment_bytes", 1024},
          {"few_segments", 0},
          {"long_segments", max_count}};
}

ContextOptions options_of(Setting setting) {
  using enum Setting;
  ContextOptions options;
  options.subgroups = setting != no_subgroups;
  if (setting == small_tiles || setting == hostile_small) options.routes = small_tile_routes();
  if (setting == hostile_small) {
    // Short rows take the methods of the longest.
    options.thresholds = {{"top_k_sieved_row", 1024},  {"top_k_sieved_keys", 0},
                          {"top_k_sieve_pairs", 4096}, {"top_k_lone_row", 0},
                          {"top_k_long_row", 0},       {"top_k_spare_keys", 0}};
    // So do short histograms.
    options.thresholds.insert(options.thresholds.end(),
                              {{"split_histogram", 0}, {"most_histogram_counters", 4096}});
    // And few queries, short merges and many bins.
    options.thresholds.insert(options.thresholds.end(), {{"tree_queries", 0},
                                                         {"tree_top_words", 256},
                                                         {"self_cut_tiles", 0},
                                                         {"short_path_words", 3},
                                                         {"scatter_slots", 64},
                                                         {"split_scatter", 3000},
                                                         {"split_scatter_bins", 1},
                                                         {"local_scatter", 90},
                                                         {"exact_bins", 1000}});
    // Small tiles of runs look back.
    options.thresholds.push_back({"run_look_back_threads", 128});
    // A few short segments take the methods of many.
    std::ranges::copy(small_network_thresholds(), std::back_inserter(options.thresholds));
  }
  if (setting == small_tiles) options.testing.max_workgroups_per_dimension = 100;
  if (setting == hostile || setting == hostile_small) {
    options.testing.silence_every = 2;
    options.testing.reverse_ranking = true;
    options.testing.whole_vector_stores = true;
    options.testing.permuted_lanes = true;
    options.testing.stray_accesses = true;
  }
  options.testing.partial_subgroups = setting == partial_subgroups;
  if (setting == long_sorts || setting == bad_samples) {
    options.routes.push_back({Workload::sort_pairs, 30, Algorithm::hybrid, 256, 4});
    // Where ranking by atomics is not stable, a sample sort only ever falls back.
    options.routes.push_back({Workload::sort_wide, 30, Algorithm::sample, 128, 5, true});
    options.thresholds = {{"pack_threads", 128}, {"pack_items", 4}, {"streaming_threads", 128}};
    options.testing.bad_sample = setting == bad_samples ? 1 : 0;
  }
  return options;
}

std::string first_difference(const Case& test, std::span<const std::byte> memory) {
  using std::to_string;
  if (memory.size() != test.after.size()) return "the buffers came back with another size";
  if (std::memcmp(memory.data(), test.after.data(), memory.size()) == 0) return {};
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(memory, test.after).in1 - memory.begin());

  // A guard is told by the nearest array.
  const auto distance = [&](const Array& array) {
    const std::size_t end = array.at(array.length);
    return at < array.begin ? array.begin - at : at >= end ? at - end + 1 : 0;
  };
  const Array& array = *std::ranges::min_element(test.arrays, {}, distance);
  const auto values = [&](std::size_t from, std::size_t size) {
    return " is " + hex(memory.subspan(from, size)) + ", not " +
           hex(std::span{test.after}.subspan(from, size));
  };
  const std::string call =
      "call " + to_string(array.call) + " (" + test.calls[array.call].description + "): ";
  if (distance(array) != 0 || (at - array.begin) % array.stride >= array.bytes) {
    return call + "the guard at byte " + to_string(static_cast<std::ptrdiff_t>(at - array.begin)) +
           " of " + array.name + values(at, 1);
  }
  const std::size_t index = (at - array.begin) / array.stride;
  return call + array.name + "[" + to_string(index) + "]" + values(array.at(index), array.bytes);
}

} // namespace upsweep::verify
