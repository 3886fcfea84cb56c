#pragma once

// What to measure: a command's words and options, or a line of its protocol, as a list of tasks.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "case.hpp"
#include "upsweep/options.hpp"

namespace upsweep::bench {

/// Where a case's elements and their count lie.
struct Layout {
  std::uint64_t offset = 0; ///< Elements before each view.
  bool gpu_count = false;
  std::uint64_t capacity = 0; ///< Of a GPU count; zero means the count itself.
};

/// One way to run a case. By default, the way that the routing table picks.
struct Variant {
  Algorithm algorithm = Algorithm::automatic;
  std::optional<Route> route; ///< For any count.
  std::vector<Threshold> thresholds;
};

/// A case at one size and on one input. Each of its variants gives a row of results.
struct Task {
  Case entry; ///< With the distribution that was asked for.
  std::size_t count = 0;
  std::string file; ///< If not empty, this .npy file replaces the distribution.
  Layout layout;
  std::vector<Variant> variants{Variant{}};
  std::uint32_t key_bits = 0; ///< Unless zero, replaces the case's Parameters::bits.
};

/// The options that choose tasks, as the user wrote them. Each list may be empty.
struct Selection {
  std::vector<std::string> words; ///< Cases and sizes, in any order.
  std::vector<std::string> distributions;
  std::vector<std::string> algorithms;
  std::vector<std::string> routes;
  std::vector<std::string> thresholds; ///< "NAME=VALUE", for every variant.
  std::vector<std::uint32_t> key_bits;
  Layout layout; ///< Its capacity is a size: a log2 or a count.
  std::string file;
  Type file_type = Type::u32;
  std::uint32_t file_count = 0;
  bool software = false; ///< The default sizes are smaller on a software device.
};

Result<std::vector<Task>> make_tasks(const Selection& selection);

/// The task of a line `CASE COUNT [INPUT [LAYOUT [FILE]]]`, in the selection's first variant.
Result<Task> parse_request(std::string_view line, const Selection& selection = {});

/// Refuses the contents of a task's file unless they have its type and count.
Status check_file(const Task& task, Type type, std::size_t count);

/// `options`, with what a case and a variant change in them.
ContextOptions context_options(const Case& entry, const Variant& variant,
                               ContextOptions options = {});

/// The routes that a case follows, if it has any.
std::optional<Workload> workload_of(const Case& entry);

Result<Distribution> parse_distribution(std::string_view text);
/// "ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD". Fields may be left off the end.
Result<Route> parse_route(std::string_view text);
/// All the fields, as parse_route() reads them.
std::string format_route(const Route& route);
/// "NAME=VALUE,NAME=VALUE".
std::string format_thresholds(std::span<const Threshold> thresholds);

} // namespace upsweep::bench
