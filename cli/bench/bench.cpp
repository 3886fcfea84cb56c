// Turns the options of `upsweep bench` into a Suite, and runs it.

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"
#include "files.hpp"
#include "input_file.hpp"
#include "run.hpp"

namespace upsweep::bench {
namespace {

template <class... Args> Error refuse(fmt::format_string<Args...> format, Args&&... args) {
  return {ErrorCode::invalid_argument, fmt::format(format, std::forward<Args>(args)...)};
}

/// A size is a log2 up to 30, and an exact count above that.
Result<std::uint64_t> count_of(std::uint64_t size) {
  const std::uint64_t count = size <= 30 ? std::uint64_t{1} << size : size;
  if (count <= max_count) return count;
  return refuse("the size {} is past the most elements that a call takes, 2^30 - 1", size);
}

Status add_size(const std::string& word, Suite& suite) {
  std::uint64_t size = 0;
  const char* end = word.data() + word.size();
  if (std::from_chars(word.data(), end, size) != std::from_chars_result{end, std::errc{}}) {
    return refuse("the size \"{}\" is neither a log2 nor a count below 2^30", word);
  }
  const auto count = count_of(size);
  if (!count) return count.error();
  suite.counts.push_back(*count);
  return {};
}

/// The cases whose names are `word` or start with it and a dash, and whose input is like the data.
Status add_cases(const std::string& word, Suite& suite) {
  std::vector<std::string_view> names;
  const std::size_t before = suite.cases.size();
  for (const Case& entry : Cases::all()) {
    if (suite.data && suite.data->type() != entry.type) continue;
    names.push_back(entry.name);
    if (word.empty() || entry.name == word || entry.name.starts_with(word + '-')) {
      suite.cases.push_back(&entry);
    }
  }
  if (suite.cases.size() > before) return {};
  return refuse("no case{} is named \"{}\"; there are {}",
                suite.data ? fmt::format(" of {}", name(suite.data->type())) : "", word,
                fmt::join(names, ", "));
}

Status add_data(const std::string& path, Suite& suite) {
  const auto input = load_input(path);
  if (!input) return input.error();
  suite.data = *input;
  suite.data_name = std::filesystem::path{path}.filename().string();
  return {};
}

Status add_inputs_and_cases(const BenchOptions& options, Suite& suite) {
  Status ok = options.input.empty() ? Status{} : add_data(options.input, suite);
  for (const std::string& word : options.words) {
    const bool is_size = word.find_first_of("0123456789") == 0;
    if (ok) ok = is_size ? add_size(word, suite) : add_cases(word, suite);
  }
  if (ok && suite.cases.empty()) ok = add_cases("", suite);
  if (ok && suite.data && !suite.counts.empty()) return refuse("--input has its own size");
  for (const std::string& word : options.distributions) {
    suite.distributions.push_back(find_distribution(word).value_or(Distribution::uniform));
  }
  return ok;
}

Status add_variants(const BenchOptions& options, Suite& suite) {
  const auto algorithm = parse_algorithm(options.algorithm);
  if (!algorithm) return algorithm.error();
  if (options.routes.empty()) suite.variants.push_back({.algorithm = *algorithm});
  for (const std::string& text : options.routes) {
    const auto variant = parse_route(text);
    if (!variant) return variant.error();
    suite.variants.push_back(*variant);
  }
  for (const Variant& variant : suite.variants) {
    const auto uses_it = [&](const Case* entry) { return applies(variant, entry->workload); };
    if (std::ranges::none_of(suite.cases, uses_it)) {
      return refuse("none of these cases has the algorithm {}", name(algorithm_of(variant)));
    }
  }
  return {};
}

Result<Suite> make_suite(const BenchOptions& options) {
  Suite suite{.conditions = {
                  .layout = options.layout,
                  .silence_every = options.silence_every,
                  .timing = {.warm_up = std::chrono::milliseconds{options.warm_up_ms},
                             .busy = std::chrono::milliseconds{options.busy_ms},
                             .kernels = options.kernels,
                             .clock = options.cpu_clock ? host::Clock::cpu : host::Clock::gpu},
                  .resident_only = options.resident_only,
              }};
  if (options.layout.capacity != 0) {
    const auto capacity = count_of(options.layout.capacity);
    if (!capacity) return capacity.error();
    suite.conditions.layout.capacity = *capacity;
  }
  Status ok = add_inputs_and_cases(options, suite);
  if (ok) ok = add_variants(options, suite);
  if (!ok) return ok.error();
  return suite;
}

} // namespace

Status run_bench(const BenchOptions& options, const cli::GlobalOptions& global) {
  auto suite = make_suite(options);
  if (!suite) return suite.error();
  if (!options.json.empty()) {
    if (Status writable = check_writable(options.json); !writable) return writable;
  }
  auto rig = Rig::open(global, options.silence_every);
  if (!rig) return rig.error();
  if (options.serve) {
    serve(*rig, *suite);
    return {};
  }
  if (suite->counts.empty()) {
    suite->counts = {1U << 10U, 1U << 16U};
    if (!rig->device().facts().software) {
      suite->counts.insert(suite->counts.end(), {1U << 20U, 1U << 24U});
    }
  }

  const std::vector<Row> rows = run_suite(*rig, *suite);
  if (!options.json.empty()) {
    const std::string json = report_json(rig->device(), suite->conditions, rows);
    if (Status written = cli::write_text(options.json, json); !written) return written;
  }
  const auto failed = [](const Row& row) { return !row.error.empty(); };
  const auto first = std::ranges::find_if(rows, failed);
  if (first == rows.end()) return {};
  return Error{ErrorCode::device, fmt::format("{} of {} rows failed, first {}: {}",
                                              std::ranges::count_if(rows, failed), rows.size(),
                                              first->name, first->error)};
}

} // namespace upsweep::bench
