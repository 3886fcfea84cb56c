#include <nlohmann/json.hpp>

#include "core/routing.hpp"
#include "report.hpp"

namespace upsweep::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

/// File names and drivers' messages need not be UTF-8.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json describe(const Row& row) {
  Json json{
      {"case", row.name}, {"type", name(row.type)}, {"count", row.count}, {"input", row.input}};
  if (row.route) json["route"] = format_route(*row.route);
  if (!row.error.empty()) {
    json["error"] = row.error;
    return json;
  }
  json["algorithm"] = name(row.method.algorithm);
  json["digit_bits"] = row.method.digit_bits;
  json["scratch_bytes"] = row.scratch_bytes;
  json["clock"] = name(row.resident.clock);
  json["trials"] = row.resident.trials;
  json["resident_us"] = row.resident.median.count();
  for (const host::KernelTiming& kernel : row.resident.kernels) {
    json["kernels"].push_back({{"label", kernel.label}, {"us", kernel.median.count()}});
  }
  if (row.copy) json["copy_us"] = row.copy->count();
  if (row.cpu) json["cpu_us"] = row.cpu->count();
  if (row.first_bind) json["cold_bind_us"] = row.first_bind->count();
  if (row.host) {
    json["warm_bind_us"] = row.host->bind_and_record.count();
    json["record_us"] = row.host->record.count();
    json["round_trip_us"] = row.host->round_trip.count();
  }
  return json;
}

Json describe(const host::Device& device) {
  return {{"name", device.facts().device},
          {"vendor", device.facts().vendor},
          {"architecture", device.facts().architecture},
          {"backend", device.info().backend},
          {"driver", device.info().driver},
          {"kind", device.info().kind},
          {"subgroups", device.context().subgroups()},
          {"max_invocations", device.limits().maxComputeInvocationsPerWorkgroup},
          {"max_workgroup_bytes", device.limits().maxComputeWorkgroupStorageSize}};
}

Json describe(const Conditions& conditions) {
  return {{"offset", conditions.layout.offset},
          {"gpu_count", conditions.layout.gpu_count},
          {"capacity", conditions.layout.capacity},
          {"silence", conditions.silence_every},
          {"warm_up_ms", conditions.timing.warm_up.count() / 1000}};
}

/// The log2 of each size past which the built-in table gives the case another route.
std::vector<std::uint32_t> route_boundaries(const Case& entry, const host::Device& device) {
  std::vector<std::uint32_t> log2s;
  for (const Route& route : core::built_in_routes(device.facts(), {})) {
    if (route.workload != entry.workload) continue;
    if (std::uint64_t{1} << route.max_log2_count >= max_count) break;
    log2s.push_back(route.max_log2_count);
  }
  return log2s;
}

} // namespace

std::string report_json(const host::Device& device, const Conditions& conditions,
                        std::span<const Row> rows) {
  Json json{{"format", "upsweep-bench"},       {"version", format_version},
            {"upsweep", UPSWEEP_VERSION},      {"device", describe(device)},
            {"options", describe(conditions)}, {"results", Json::array()}};
  for (const Row& row : rows) json["results"].push_back(describe(row));
  return dump(json, 2);
}

std::string greeting_json(const host::Device& device) {
  Json json{{"device", device.facts().device}};
  for (const Case& entry : Cases::all()) {
    json["cases"].push_back(entry.name);
    json["boundaries"][entry.name] = route_boundaries(entry, device);
  }
  return dump(json);
}

std::string row_json(const Row& row) { return dump(describe(row)); }

} // namespace upsweep::bench
