// `upsweep generate` and `upsweep case`, which give the benchmark's data to other programs.

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "commands.hpp"
#include "input_file.hpp"
#include "npy.hpp"
#include "report.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace upsweep::bench {
namespace {

/// As NumPy spells it.
std::string dtype_of(Type type) { return fmt::format("<{}{}", name(type)[0], size_of(type)); }

} // namespace

Status run_generate(const GenerateOptions& options) {
  const Type type = std::ranges::find(all_types, options.type, &TypeInfo::name)->type;
  const auto* named = std::ranges::find(distribution_names, options.distribution);
  const Column input = generate(type, options.count,
                                static_cast<Distribution>(named - std::begin(distribution_names)));
  const std::string header = cli::format_npy_header({.descr = dtype_of(type)}, {input.count()});
  cli::Outputs outputs;
  const Status added =
      outputs.add(options.output, {std::as_bytes(std::span{header}), input.bytes()});
  return added ? outputs.commit() : added;
}

Status run_case(const std::string& request) {
  if (request.empty()) {
    Json cases;
    for (const Case& entry : all_cases()) {
      const Parameters& p = entry.parameters;
      cases[entry.name] = {{"work", work_names[static_cast<int>(entry.work)]},
                           {"dtype", dtype_of(entry.type)},
                           {"distribution", name(entry.distribution)},
                           {"bits", p.bits},
                           {"row_length", p.row_length},
                           {"k", p.k},
                           {"bins", p.bins},
                           {"forces_route", p.hierarchical || p.portable}};
    }
    print_line(cases);
    return {};
  }
  auto task = parse_request(request);
  if (!task) return task.error();
  task->layout = {};
  const auto job = load_job(*task);
  if (!job) return job.error();

#ifdef _WIN32
  for (std::FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
#endif
  Json header{{"inputs", Json::array()}};
  for (const Array& array : job->arrays) {
    const Json shape{{"dtype", dtype_of(array.type)}, {"count", array.count}};
    if (array.contents) header["inputs"].push_back(shape);
    if (array.is_result) header["results"].push_back(shape);
  }
  print_line(header);
  std::vector<Column> results;
  for (const Array& array : job->arrays) {
    if (array.contents) {
      std::fwrite(array.contents->bytes().data(), size_of(array.type), array.count, stdout);
    }
    if (array.is_result) results.emplace_back(array.type, array.count);
  }
  std::fflush(stdout);
  for (const Column& result : results) {
    if (std::fread(result.bytes().data(), result.bytes().size(), 1, stdin) != 1) {
      return Error{.message = "standard input ended before the last result"};
    }
  }
  return job->check(results, Ties::any);
}

} // namespace upsweep::bench
