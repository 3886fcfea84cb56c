#include <bit>
#include <cstdio>

#include <fmt/format.h>

#include "report.hpp"

#if __has_include(<unistd.h>)
#include <unistd.h>
#define UPSWEEP_HAS_ISATTY
#endif

namespace upsweep::bench {
namespace {

constexpr auto label_columns = "{:<19} {:>9} {:<11}";
constexpr auto resident_columns = " {:>10} {:>8} {:>9}";
constexpr auto host_columns = " {:>9} {:>11} {:>11} {:>10} {:>9} {:>7}";

std::string format_time(std::optional<Microseconds> time) {
  return time ? fmt::format("{:.1f}", time->count()) : "-";
}

std::string format_count(std::uint64_t count) {
  return std::has_single_bit(count) ? fmt::format("2^{}", std::countr_zero(count))
                                    : fmt::to_string(count);
}

std::string format_bytes(std::uint64_t bytes) {
  const double kib = static_cast<double>(bytes) / 1024;
  return kib < 1024 ? fmt::format("{:.1f}KiB", kib) : fmt::format("{:.1f}MiB", kib / 1024);
}

std::string format_method(const Row& row) {
  std::string text =
      row.method.algorithm == Algorithm::automatic ? "-" : std::string{name(row.method.algorithm)};
  if (row.method.digit_bits != 0) text += fmt::format("/{}", row.method.digit_bits);
  return text;
}

} // namespace

void print_heading(const host::Device& device, const Conditions& conditions) {
  const bool timestamps = device.has_timestamps() && conditions.timing.clock == host::Clock::gpu;
  fmt::print("{} ({}, {} subgroups). Medians in µs; resident times by {}.\n\n",
             device.facts().device, device.info().backend,
             device.context().subgroups() ? "with" : "without",
             timestamps ? "GPU timestamps" : "the CPU's clock");
  fmt::print(label_columns, "case", "n", "input");
  fmt::print(resident_columns, "resident", "Gelem/s", "scratch");
  if (!conditions.resident_only) {
    fmt::print(host_columns, "copy", "round trip", "one CPU", "cold bind", "warm bind", "record");
  }
  fmt::print("  method\n");
  std::fflush(stdout);
}

void print_row(const Row& row, const Conditions& conditions) {
  show_progress("");
  fmt::print(label_columns, row.name, format_count(row.count), row.input);
  const std::string route = row.route ? "  " + format_route(*row.route) : "";
  if (!row.error.empty()) {
    fmt::print(" failed{}: {}\n", route, row.error);
  } else {
    const double nanoseconds = row.resident.median.count() * 1000;
    fmt::print(resident_columns, format_time(row.resident.median),
               nanoseconds > 0 ? fmt::format("{:.3f}", static_cast<double>(row.count) / nanoseconds)
                               : "-",
               format_bytes(row.scratch_bytes));
    if (!conditions.resident_only && row.host) {
      fmt::print(host_columns, format_time(row.copy), format_time(row.host->round_trip),
                 format_time(row.cpu), format_time(row.first_bind),
                 format_time(row.host->bind_and_record), format_time(row.host->record));
    }
    fmt::print("  {}{}\n", format_method(row), route);
    for (const host::KernelTiming& kernel : row.resident.kernels) {
      fmt::print("  {:<39} {:>10}\n", kernel.label, format_time(kernel.median));
    }
  }
  std::fflush(stdout);
}

void show_progress([[maybe_unused]] std::string_view text) {
#ifdef UPSWEEP_HAS_ISATTY
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K{}", text);
#endif
}

} // namespace upsweep::bench
