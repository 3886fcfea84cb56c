#include "variant.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace upsweep::bench {

bool applies(const Variant& variant, std::optional<Workload> workload) {
  const Algorithm algorithm = algorithm_of(variant);
  if (algorithm == Algorithm::automatic) return true;
  const bool scans = algorithm == Algorithm::single_pass || algorithm == Algorithm::hierarchical;
  return workload && scans == (*workload == Workload::scan || *workload == Workload::reduce);
}

Result<Algorithm> parse_algorithm(std::string_view text) {
  const auto* found = std::ranges::find(algorithm_names, text);
  if (found != std::end(algorithm_names)) {
    return static_cast<Algorithm>(found - std::begin(algorithm_names));
  }
  return Error{.message = fmt::format("no algorithm is named \"{}\"; there are {}", text,
                                      fmt::join(algorithm_names, ", "))};
}

Result<Variant> parse_route(std::string_view text) {
  if (text == "default") return Variant{};
  std::vector<std::string_view> fields;
  for (const auto field : std::views::split(text, ',')) {
    fields.emplace_back(field.begin(), field.end());
  }
  const auto algorithm = parse_algorithm(fields.empty() ? "" : fields[0]);
  if (!algorithm) return algorithm.error();

  Route route{.algorithm = *algorithm};
  const auto read_number = [&](std::size_t index, std::uint32_t& number) {
    if (index >= fields.size()) return true;
    const char* begin = std::to_address(fields[index].begin());
    const char* end = begin + fields[index].size();
    return std::from_chars(begin, end, number) == std::from_chars_result{end, std::errc{}};
  };
  const std::string_view ranking = fields.size() > 3 ? fields[3] : "atomic";
  route.exact_ranking = ranking == "exact";
  if (fields.size() <= 7 && *algorithm != Algorithm::automatic &&
      (route.exact_ranking || ranking == "atomic") && read_number(1, route.threads) &&
      read_number(2, route.items) && read_number(4, route.window) && read_number(5, route.spins) &&
      read_number(6, route.look_ahead)) {
    return Variant{.route = route};
  }
  return Error{.message =
                   fmt::format("the route \"{}\" is not \"default\" or "
                               "ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD",
                               text)};
}

std::string format_route(const Route& route) {
  return fmt::format("{},{},{},{},{},{},{}", name(route.algorithm), route.threads, route.items,
                     route.exact_ranking ? "exact" : "atomic", route.window, route.spins,
                     route.look_ahead);
}

} // namespace upsweep::bench
