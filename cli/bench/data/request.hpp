#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>

#include "inputs.hpp"
#include "upsweep/result.hpp"
#include "upsweep/view.hpp"

namespace upsweep::bench {

/// A line that asks `upsweep bench --serve` or the CUB baseline for a time.
struct Request {
  std::string name;
  std::uint64_t count = 0;
  std::optional<Distribution> distribution; ///< By default, the case's own.
};

inline Result<Request> parse_request(const std::string& line) {
  Request request;
  std::istringstream words{line};
  if (!(words >> request.name >> request.count) || request.count == 0 ||
      request.count > max_count) {
    return Error{.message = "a request is CASE COUNT [DISTRIBUTION], with a count from 1 to " +
                            std::to_string(max_count)};
  }
  if (std::string word; words >> word) {
    request.distribution = find_distribution(word);
    if (!request.distribution) return Error{.message = "no distribution is named " + word};
  }
  return request;
}

} // namespace upsweep::bench
