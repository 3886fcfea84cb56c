#include "report.hpp"

#include <bit>
#include <cstdio>

#include <fmt/format.h>

#include "progress.hpp"
#include "tuning/routing.hpp"

namespace upsweep::bench {
namespace {

constexpr auto label_columns = "{:<21} {:>9} {:<11}";
constexpr auto resident_columns = " {:>10} {:>8} {:>9}";
constexpr auto host_columns = " {:>9} {:>11} {:>11} {:>10} {:>9} {:>7}";

/// The log2 of each size past which the built-in table gives the case another route.
std::vector<std::uint32_t> route_boundaries(const Case& entry, const host::Device& device) {
  std::vector<std::uint32_t> log2s;
  for (const Route& route : core::vendor_policy(device.facts(), {}).routes) {
    if (route.workload != workload_of(entry)) continue;
    if (std::uint64_t{1} << route.max_log2_count >= max_count) break;
    log2s.push_back(route.max_log2_count);
  }
  return log2s;
}

} // namespace

Json empty_report(const host::Device& device, const BenchOptions& options, const Layout& layout) {
  return {{"format", "upsweep-bench"},
          {"version", 1},
          {"upsweep", UPSWEEP_VERSION},
          {"device",
           {{"name", device.facts().device},
            {"vendor", device.facts().vendor},
            {"architecture", device.facts().architecture},
            {"backend", device.info().backend},
            {"driver", device.info().driver},
            {"kind", device.info().kind},
            {"subgroups", device.context().subgroups()},
            {"max_invocations", device.limits().maxComputeInvocationsPerWorkgroup},
            {"max_workgroup_bytes", device.limits().maxComputeWorkgroupStorageSize}}},
          {"options",
           {{"offset", layout.offset},
            {"gpu_count", layout.gpu_count},
            {"capacity", layout.capacity},
            {"silence", options.silence_every},
            {"bad_sample", options.bad_sample},
            {"warm_up_ms", options.warm_up_ms}}},
          {"results", Json::array()}};
}

Json greeting(const host::Device& device) {
  Json json{{"device", device.facts().device},
            {"version", fmt::format("Upsweep {} on {}, driver {}", UPSWEEP_VERSION,
                                    device.info().backend, device.info().driver)}};
  for (const Case& entry : all_cases()) {
    json["cases"].push_back(entry.name);
    json["boundaries"][entry.name] = route_boundaries(entry, device);
  }
  return json;
}

Json row_label(const Task& task, const Variant& variant) {
  Json row{{"case", task.entry.name},
           {"type", name(task.entry.type)},
           {"count", task.count},
           {"input", task.file.empty() ? name(task.entry.distribution) : task.file}};
  if (variant.route) row["route"] = format_route(*variant.route);
  if (!variant.thresholds.empty()) row["thresholds"] = format_thresholds(variant.thresholds);
  if (task.key_bits != 0) row["key_bits"] = task.key_bits;
  return row;
}

std::string json_text(const Json& json, int indent) {
  // File names and drivers' messages need not be UTF-8.
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

void print_line(const Json& json) {
  fmt::print("{}", json_text(json));
  std::fflush(stdout);
}

void print_heading(const host::Device& device, const BenchOptions& options) {
  fmt::print("{} ({}, {} subgroups). Medians in µs; resident times by {}.\n\n",
             device.facts().device, device.info().backend,
             device.context().subgroups() ? "with" : "without",
             device.has_timestamps() && !options.cpu_clock ? "GPU timestamps" : "the CPU's clock");
  fmt::print(label_columns, "case", "n", "input");
  fmt::print(resident_columns, "resident", "Gelem/s", "scratch");
  if (!options.resident_only) {
    fmt::print(host_columns, "copy", "round trip", "one CPU", "cold bind", "warm bind", "record");
  }
  fmt::print("  method\n");
  std::fflush(stdout);
}

void print_row(const Json& row, const BenchOptions& options) {
  const auto text = [&](const char* field) { return row.value(field, ""); };
  const auto number = [&](const char* field) { return row.value(field, 0.0); };
  const auto time = [&](const char* field) {
    return row.contains(field) ? fmt::format("{:.1f}", number(field)) : "-";
  };
  const std::uint64_t count = row["count"];
  const std::string size = std::has_single_bit(count) ? fmt::format("2^{}", std::countr_zero(count))
                                                      : fmt::to_string(count);
  std::string variant = row.contains("route") ? "  " + text("route") : "";
  if (row.contains("key_bits")) variant += fmt::format("  {}-bit keys", number("key_bits"));

  cli::show_progress("");
  fmt::print(label_columns, text("case"), size, text("input"));
  if (row.contains("error")) {
    fmt::print(" failed{}: {}\n", variant, text("error"));
  } else {
    const double nanoseconds = number("resident_us") * 1000;
    const double kib = number("scratch_bytes") / 1024;
    fmt::print(resident_columns, time("resident_us"),
               nanoseconds > 0 ? fmt::format("{:.3f}", number("count") / nanoseconds) : "-",
               kib < 1024 ? fmt::format("{:.1f}KiB", kib) : fmt::format("{:.1f}MiB", kib / 1024));
    if (!options.resident_only) {
      fmt::print(host_columns, time("copy_us"), time("round_trip_us"), time("cpu_us"),
                 time("cold_bind_us"), time("warm_bind_us"), time("record_us"));
    }
    fmt::print("  {}{}{}\n", text("algorithm") == "auto" ? "-" : text("algorithm"),
               number("digit_bits") != 0 ? fmt::format("/{}", number("digit_bits")) : "", variant);
    for (const Json& kernel : row.value("kernels", Json::array())) {
      fmt::print("  {:<41} {:>10.1f}\n", kernel.value("label", ""), kernel.value("us", 0.0));
    }
  }
  std::fflush(stdout);
}

} // namespace upsweep::bench
