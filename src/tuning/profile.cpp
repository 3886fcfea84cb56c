// A profile is lines of text: the version, the adapter, one line for each route and each
// threshold, and a checksum. Version 1 had no thresholds.

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "tuning/routing.hpp"

namespace upsweep {
namespace {

using core::cat;

constexpr std::string_view magic = "upsweep-profile ";
constexpr unsigned version = 2;
constexpr std::size_t max_bytes = std::size_t{64} << 10U;

// Browsers may hide the device's name, and runtimes spell its vendor differently.
std::string adapter_line(const AdapterFacts& adapter) {
  std::string name =
      adapter.device.empty() ? cat(adapter.vendor, " ", adapter.architecture) : adapter.device;
  std::ranges::replace(name, '\n', ' ');
  return cat(core::trim(cat("adapter ", name)));
}

// FNV-1a of the lines, so that line endings do not count.
std::string checksum_line(std::span<const std::string_view> lines) {
  std::uint32_t hash = 2166136261U;
  for (const std::string_view line : lines) {
    for (const char c : line) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  }
  return cat("checksum ", hash);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines;
  for (const std::string_view line : core::split(text, '\n')) {
    if (!core::trim(line).empty()) lines.push_back(core::trim(line));
  }
  return lines;
}

template <class Enum>
bool parse_name(std::span<const std::string_view> names, std::string_view text, Enum& value) {
  const auto found = std::ranges::find(names, text);
  if (found != names.end()) value = static_cast<Enum>(found - names.begin());
  return found != names.end();
}

Status parse_line(std::string_view line, Profile& profile) {
  using core::parse_number;
  const auto fields = core::split(line, ' ');
  if (unsigned value = 0; fields.size() == 2 && parse_number(fields[1], value)) {
    core::Policy any;
    return core::set_threshold(any,
                               profile.thresholds.emplace_back(Threshold{cat(fields[0]), value}));
  }
  Route& route = profile.routes.emplace_back();
  if (fields.size() != 9 || !parse_name(workload_names, fields[0], route.workload) ||
      !parse_number(fields[1], route.max_log2_count) ||
      !parse_name(algorithm_names, fields[2], route.algorithm) ||
      !parse_number(fields[3], route.threads) || !parse_number(fields[4], route.items) ||
      (fields[5] != "exact" && fields[5] != "atomic") || !parse_number(fields[6], route.window) ||
      !parse_number(fields[7], route.spins) || !parse_number(fields[8], route.look_ahead)) {
    return Error{ErrorCode::invalid_argument, "it is not a route or a threshold"};
  }
  route.exact_ranking = fields[5] == "exact";
  return core::check_route(route);
}

} // namespace

std::string write_profile(const AdapterFacts& adapter, const Profile& profile) {
  std::string text = cat(magic, version, "\n", adapter_line(adapter), "\n");
  for (const Route& route : profile.routes) {
    text += cat(name(route.workload), " ", route.max_log2_count, " ", name(route.algorithm), " ",
                route.threads, " ", route.items, route.exact_ranking ? " exact " : " atomic ",
                route.window, " ", route.spins, " ", route.look_ahead, "\n");
  }
  for (const auto& [name, value] : profile.thresholds) text += cat(name, " ", value, "\n");
  return cat(text, checksum_line(lines_of(text)), "\n");
}

Result<Profile> read_profile(const AdapterFacts& adapter, std::string_view text) {
  const auto refuse = [](const auto&... parts) {
    return Error{ErrorCode::invalid_argument,
                 cat("profile: ", parts..., "; `upsweep tune` writes a new one")};
  };
  if (text.size() > max_bytes) return refuse("it is longer than ", max_bytes, " bytes");
  const std::vector<std::string_view> all = lines_of(text);
  const std::span lines{all};
  unsigned found_version = 0;
  if (lines.empty() || !lines[0].starts_with(magic) ||
      !core::parse_number(lines[0].substr(magic.size()), found_version)) {
    return refuse("it is not UTF-8 text that starts with \"", core::trim(magic), "\"");
  }
  if (found_version == 0 || found_version > version) {
    return refuse("its format is version ", found_version, " and this library reads up to ",
                  version);
  }
  if (lines.size() < 3 || lines.back() != checksum_line(lines.first(lines.size() - 1))) {
    return refuse("it is damaged: the checksum does not match");
  }
  if (lines[1] != adapter_line(adapter)) {
    return refuse("it was measured on another ", lines[1], ", not on ", adapter_line(adapter));
  }
  Profile profile;
  for (const std::string_view line : lines.subspan(2, lines.size() - 3)) {
    if (const Status valid = parse_line(line, profile); !valid)
      return refuse("\"", line, "\": ", valid.error().message);
  }
  return profile;
}

} // namespace upsweep
