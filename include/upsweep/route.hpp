#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/result.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

enum class Algorithm : std::uint8_t {
  automatic,        ///< What the routing table says for the device, size and type.
  single_pass,      ///< Scan: decoupled look-back with a fallback. In place it is hierarchical.
  hierarchical,     ///< Scan: reduce, then scan. Never waits.
  onesweep,         ///< Sort: one kernel for each 8-bit digit, with look-back and a fallback.
  reduce_then_scan, ///< Sort: count, scan and scatter for each 8-bit digit. Never waits.
  four_bit,         ///< Sort: the same with 4-bit digits.
  one_workgroup, ///< Sort: all digits in one dispatch. Only a route chooses it, for small inputs.
  hybrid, ///< Sort: OneSweep with a shortcut for evenly spread keys. Only a route chooses it.
  merge,  ///< Sort: each tile alone, then one merge of them all. Only a route chooses it.
  sample, ///< Sort: three passes by splitters from a sample. Only a route chooses it.
};

/// Indexed by Algorithm, as the CLI and profiles spell them.
inline constexpr std::string_view algorithm_names[] = {
    "auto",     "single-pass",   "hierarchical", "onesweep", "reduce-then-scan",
    "four-bit", "one-workgroup", "hybrid",       "merge",    "sample"};

/// How a call will run.
struct Method {
  Algorithm algorithm = Algorithm::automatic; ///< Stays automatic where there is only one way.
  std::uint32_t digit_bits = 0;               ///< Sorts only.
};

/// The kinds of work that are tuned apart.
enum class Workload : std::uint8_t {
  scan,
  reduce,
  sort_keys,  ///< Keys of up to 32 bits alone.
  sort_pairs, ///< The same with values or indices.
  sort_wide,  ///< 64-bit keys.
};

/// Indexed by Workload.
inline constexpr std::string_view workload_names[] = {"scan", "reduce", "sort-keys", "sort-pairs",
                                                      "sort-wide"};

constexpr std::string_view name(Algorithm a) {
  return a <= Algorithm::sample ? algorithm_names[static_cast<int>(a)] : "invalid";
}
constexpr std::string_view name(Workload w) {
  return w <= Workload::sort_wide ? workload_names[static_cast<int>(w)] : "invalid";
}

/// A row of the routing table. The first row that matches a call is used, shrunk to the device's
/// limits. Every row gives right results on every device; rows differ only in speed.
struct Route {
  Workload workload = Workload::scan;
  std::uint32_t max_log2_count = 30; ///< The row is for capacities up to 2 to this power.
  Algorithm algorithm = Algorithm::single_pass;
  std::uint32_t threads = 256;  ///< Invocations a workgroup: a multiple of 128, up to 1,024.
  std::uint32_t items = 16;     ///< Elements an invocation: 1 to 64.
  bool exact_ranking = false;   ///< Sort: do not try ranking by atomics first.
  std::uint32_t window = 8;     ///< Predecessors that one step of a look-back reads: 1 to 128.
  std::uint32_t spins = 16;     ///< Polls of a silent predecessor before it is recomputed.
  std::uint32_t look_ahead = 0; ///< Sort: unless zero, prefetch values, or keys so many tiles on.

  bool operator==(const Route&) const = default;
};

/// One of the other numbers of a device's policy, by its name in src/tuning/policy.hpp. Every value
/// that is accepted gives right results.
struct Threshold {
  std::string name;
  std::uint32_t value = 0;

  bool operator==(const Threshold&) const = default;
};

/// What is known of the adapter behind a device. All of it is optional.
struct AdapterFacts {
  std::string vendor;       ///< As WebGPU reports it: "nvidia", "apple", "arm".
  std::string architecture; ///< "hopper", "metal-3".
  std::string device;       ///< "NVIDIA H100 80GB HBM3".
  std::uint32_t vendor_id = 0;
  bool software = false;
  bool fxc = false; ///< Its kernels are known to go through Direct3D's older compiler.
};

/// What was measured on one adapter. docs/devices.md has the format of its text.
struct Profile {
  std::vector<Route> routes;
  std::vector<Threshold> thresholds;

  bool operator==(const Profile&) const = default;
};

std::string write_profile(const AdapterFacts& adapter, const Profile& profile);

/// Refuses a damaged profile, a newer format, and a profile of another adapter.
Result<Profile> read_profile(const AdapterFacts& adapter, std::string_view text);

} // namespace upsweep
