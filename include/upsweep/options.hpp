#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/route.hpp"

namespace upsweep {

/// Switches that make a well-behaved GPU act as a hostile one. Results must not change.
struct TestSwitches {
  /// Every n-th tile publishes nothing, as if it were never scheduled. Zero silences none.
  std::uint32_t silence_every = 0;
  /// Ranking by atomics orders ties backwards, so that the stability check must repair them.
  bool reverse_ranking = false;
  /// Sorts never try ranking by atomics, as on a device that keeps failing the check.
  bool exact_ranking = false;
  /// A store to one component of a vector in a buffer rewrites the whole vector, as on Metal.
  bool whole_vector_stores = false;
  /// Subgroups report twice their size, so that half of each one's lanes seem to be missing.
  bool partial_subgroups = false;
  /// Invocations and subgroups are numbered in another order than the one they run in.
  bool permuted_lanes = false;
  /// An access past the end of a binding goes to its first element.
  bool stray_accesses = false;
  /// Loops stay loops.
  bool no_unrolling = false;
  /// Lowers the device's limit, so that small inputs need a second dispatch dimension.
  std::uint32_t max_workgroups_per_dimension = ~0U;
  /// Compiles every kernel, even one that another Context of the device has compiled.
  bool own_pipelines = false;
  /// Sees the WGSL of every kernel that compiles, once for each Context.
  std::function<void(std::string_view source)> on_kernel;
  /// WGSL that replaces files of shaders/, by path.
  std::map<std::string, std::string, std::less<>> shaders;
  /// A sample sort draws one key over and over: 1 or 2 for that level, and 3 for the finish.
  std::uint32_t bad_sample = 0;
};

struct ContextOptions {
  /// Picks the routing table's rows. Without it they are guessed from the device's limits.
  std::optional<AdapterFacts> adapter;
  /// The text that `upsweep tune` wrote on this adapter. Needs `adapter`.
  std::string profile;
  /// Rows that come before the profile's and the built-in ones.
  std::vector<Route> routes;
  /// Use subgroups if the device has the feature.
  bool subgroups = true;
  TestSwitches testing;
  /// Numbers that replace the profile's and the built-in ones.
  std::vector<Threshold> thresholds;
};

} // namespace upsweep
