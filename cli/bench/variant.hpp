#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "upsweep/route.hpp"

namespace upsweep::bench {

/// One way to run a case. By default, the way that the routing table picks.
struct Variant {
  Algorithm algorithm = Algorithm::automatic;
  std::optional<Route> route; ///< For any count. Its workload is not looked at.
};

constexpr Algorithm algorithm_of(const Variant& variant) {
  return variant.route ? variant.route->algorithm : variant.algorithm;
}

/// Whether the variant's algorithm is one of the workload's.
bool applies(const Variant& variant, std::optional<Workload> workload);

Result<Algorithm> parse_algorithm(std::string_view text);

/// "default", or "ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD", where fields may
/// be left off the end.
Result<Variant> parse_route(std::string_view text);

/// All six fields, as parse_route() reads them.
std::string format_route(const Route& route);

} // namespace upsweep::bench
