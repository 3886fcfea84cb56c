#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "subject.hpp"

namespace upsweep::bench {

/// What one variant of one case measured on one input. With an error, there are no times.
struct Row {
  std::string_view name;
  Type type = Type::u32;
  std::uint64_t count = 0;
  std::string input; ///< A distribution or a file.
  std::optional<Route> route;
  std::string error; ///< Empty if all went well.

  Method method;
  std::uint64_t scratch_bytes = 0;
  host::Timing resident;
  std::optional<Microseconds> first_bind;
  std::optional<HostTimes> host;
  std::optional<Microseconds> copy; ///< Of the input, by a kernel.
  std::optional<Microseconds> cpu;
};

/// What the rows of a run have in common.
struct Conditions {
  Layout layout;
  std::uint32_t silence_every = 0;
  host::BenchmarkOptions timing;
  bool resident_only = false;
};

/// The table goes to stdout row by row, so that a run that is cut short has still told something.
void print_heading(const host::Device& device, const Conditions& conditions);
void print_row(const Row& row, const Conditions& conditions);

/// One line on a terminal's stderr, which the next replaces. Empty text clears it.
void show_progress(std::string_view text);

/// docs/benchmarking.md has the format.
std::string report_json(const host::Device& device, const Conditions& conditions,
                        std::span<const Row> rows);
/// The single lines that `--serve` writes.
std::string greeting_json(const host::Device& device);
std::string row_json(const Row& row);

} // namespace upsweep::bench
