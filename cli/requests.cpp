#include "requests.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include <CLI/CLI.hpp>

namespace upsweep::cli {
namespace {

/// An option whose value is one of some of an enum's names. The first is the default.
template <class T>
void add_choice(CLI::App& app, const char* option, T& chosen, const std::vector<T>& choices,
                const char* help) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const T choice : choices)
    names.emplace_back(describe(choice).values[static_cast<int>(choice)]);
  const auto choose = [&chosen, choices, names](const std::string& name) {
    chosen = choices[std::ranges::find(names, name) - names.begin()];
  };
  app.add_option_function<std::string>(option, choose, help)
      ->check(CLI::IsMember(names))
      ->type_name("")
      ->default_str(names.front());
}

using enum Algorithm;
using enum Op;

CLI::Option* add_file(CLI::App& app, const char* option, std::string& path, const char* help) {
  return app.add_option(option, path, help)->type_name("FILE")->check([](const std::string& given) {
    return std::string{given.empty() ? "the path is empty" : ""};
  });
}

void add_options(CLI::App& app, SortRequest& request) {
  add_file(app, "keys", request.keys, "The keys, as .npy")->required();
  add_file(app, "-o,--output", request.keys_out, "Where the sorted keys go");
  auto* values = add_file(app, "--values", request.values, "Values that move with their keys");
  auto* values_out = add_file(app, "--values-out", request.values_out, "Where the values go");
  values->needs(values_out);
  values_out->needs(values);
  add_file(app, "--indices-out", request.indices_out, "Where the uint32 argsort goes");
  app.add_flag("--descending", request.descending,
               "Largest first and NaN last; ties keep their order");
  app.add_option("--bits", request.bits, "Sort by bits BEGIN to END - 1 only")
      ->type_name("BEGIN:END");
  add_choice(app, "--algorithm", request.algorithm,
             {automatic, onesweep, reduce_then_scan, four_bit}, "Force an algorithm");
}

void add_options(CLI::App& app, ScanRequest& request) {
  add_file(app, "input", request.input, "The elements, as .npy")->required();
  add_file(app, "-o,--output", request.output, "Where the result goes")->required();
  add_choice(app, "--op", request.descriptor.op, {add, min, max, mul, bit_and, bit_or, bit_xor},
             "How elements combine");
  app.add_flag("--exclusive", request.descriptor.exclusive, "Element i leaves out input i");
  add_choice(app, "--algorithm", request.descriptor.algorithm,
             {automatic, single_pass, hierarchical}, "Force an algorithm");
}

void add_options(CLI::App& app, ReduceRequest& request) {
  add_file(app, "input", request.input, "The elements, as .npy")->required();
  add_choice(app, "--op", request.op,
             {add, min, max, mul, bit_and, bit_or, bit_xor, argmin, argmax},
             "How elements combine");
}

void add_options(CLI::App& app, HistogramRequest& request) {
  add_file(app, "input", request.input, "The samples, as .npy")->required();
  add_file(app, "-o,--output", request.output, "Where the uint32 counts go")->required();
  app.add_option("--bins", request.bins, "How many bins of equal width")
      ->check(CLI::Range(1U, max_bins))
      ->required();
  app.add_option("--range", request.range, "Count the samples from LO to HI")
      ->type_name("LO:HI")
      ->required();
}

void add_options(CLI::App& app, ShuffleRequest& request) {
  app.add_option("N", request.count, "Shuffle the numbers below this")
      ->type_name("UINT")
      ->required();
  app.add_option("--seed", request.seed, "One seed and N give the same order on every device")
      ->type_name("UINT")
      ->required();
  add_file(app, "-o,--output", request.output, "Where the uint32 permutation goes")->required();
}

void add_options(CLI::App& app, DemoRequest& request) {
  app.add_option("--points", request.points, "The size of the cloud")
      ->check(CLI::Range(1U, 1U << 24U))
      ->capture_default_str();
}

void add_options(CLI::App& /*app*/, AdaptersRequest& /*request*/) {}

template <class Request> Action declare(CLI::App& app) {
  auto request = std::make_shared<Request>();
  add_options(app, *request);
  return [request](const GlobalOptions& options) { return run(*request, options); };
}

const Command commands[] = {
    {"adapters", "List the adapters, best first", declare<AdaptersRequest>},
    {"demo", "Depth-sort and scan a point cloud, and check the result", declare<DemoRequest>},
    {"histogram", "Count an array's samples in even bins", declare<HistogramRequest>},
    {"reduce", "Combine an array's elements and print the result", declare<ReduceRequest>},
    {"scan", "Write an array's prefix sums", declare<ScanRequest>},
    {"shuffle", "Write a random permutation", declare<ShuffleRequest>},
    {"sort", "Sort keys stably, with values or indices", declare<SortRequest>},
};

} // namespace
} // namespace upsweep::cli
