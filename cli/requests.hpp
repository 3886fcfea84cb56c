#pragma once

// What the commands do once their options are parsed. An empty path is one that was not given.

#include <optional>
#include <string>

#include "command.hpp"

namespace upsweep::cli {

struct SortRequest {
  std::string keys;
  std::string values;
  std::string keys_out;
  std::string values_out;
  std::string indices_out;
  bool descending = false;
  std::optional<std::string> bits; ///< "BEGIN:END".
  Algorithm algorithm = Algorithm::automatic;
};

struct ScanRequest {
  std::string input;
  std::string output;
  ScanDescriptor descriptor; ///< Its type comes from the input.
};

struct ReduceRequest {
  std::string input;
  Op op = Op::add;
};

struct HistogramRequest {
  std::string input;
  std::string output;
  std::uint32_t bins = 0;
  std::string range; ///< "LO:HI".
};

struct ShuffleRequest {
  std::string count;
  std::string seed;
  std::string output;
};

struct DemoRequest {
  std::uint32_t points = 1U << 20U;
};

struct AdaptersRequest {};

Status run(const SortRequest& request, const GlobalOptions& options);
Status run(const ScanRequest& request, const GlobalOptions& options);
Status run(const ReduceRequest& request, const GlobalOptions& options);
Status run(const HistogramRequest& request, const GlobalOptions& options);
Status run(const ShuffleRequest& request, const GlobalOptions& options);
Status run(const DemoRequest& request, const GlobalOptions& options);
Status run(const AdaptersRequest& request, const GlobalOptions& options);

} // namespace upsweep::cli
