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
  std::string file;       ///< The path of a .npy file, which replaces the distribution.
  bool offset = false;    ///< Views start one element in. CUB has no such thing, and ignores it.
  bool gpu_count = false; ///< Likewise.
};

inline Result<Request> parse_request(const std::string& line) {
  Request request;
  std::istringstream words{line};
  if (!(words >> request.name >> request.count) || request.count == 0 ||
      request.count > max_count) {
    return Error{.message =
                     "a request is CASE COUNT [INPUT [LAYOUT [FILE]]], with a count from 1 to " +
                     std::to_string(max_count)};
  }
  std::string input;
  std::string layout = "plain";
  std::getline(words >> input >> layout >> std::ws, request.file);
  if (!input.empty() && request.file.empty()) {
    request.distribution = find_distribution(input);
    if (!request.distribution) return Error{.message = "no distribution is named " + input};
  }
  request.offset = layout == "offset";
  request.gpu_count = layout == "gpu-count";
  if (!request.offset && !request.gpu_count && layout != "plain") {
    return Error{.message = "a layout is plain, offset or gpu-count, not " + layout};
  }
  return request;
}

} // namespace upsweep::bench
