// `upsweep generate` and `upsweep case`, which give the benchmark's data to other programs.

#include <algorithm>
#include <cstdio>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "command.hpp"
#include "input_file.hpp"
#include "npy.hpp"
#include "report.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace upsweep::bench {
namespace {

/// As NumPy spells it. It has no bf16, so those are plain bytes.
std::string dtype_of(Type type) {
  return fmt::format("<{}{}", type == bf16 ? 'V' : name(type)[0], size_of(type));
}

Status save(const Column& input, const std::string& path) {
  const Type type = input.type();
  const std::string header = cli::format_npy_header({.descr = dtype_of(type)}, {input.count()});
  cli::Outputs outputs;
  const Status added = outputs.add(path, {std::as_bytes(std::span{header}), input.bytes()});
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
                           {"pairs", p.pairs},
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

cli::Action declare_generate(CLI::App& app) {
  struct Options {
    std::string type, distribution, output;
    std::uint32_t count = 0;
  };
  const auto options = std::make_shared<Options>();
  std::map<std::string, Type> types;
  for (const Type type : column_types) types.emplace(name(type), type);
  app.add_option("type", options->type, "Of the elements")->required()->check(CLI::IsMember(types));
  app.add_option("count", options->count)->required()->check(CLI::Range(1U, max_count));
  app.add_option("distribution", options->distribution, "How their values are spread")->required();
  app.add_option("-o,--output", options->output, "A .npy file")->required()->type_name("FILE");
  return [options, types](const cli::GlobalOptions&) -> Status {
    const auto distribution = parse_distribution(options->distribution);
    if (!distribution) return distribution.error();
    return save(generate(types.at(options->type), options->count, *distribution), options->output);
  };
}

cli::Action declare_case(CLI::App& app) {
  const auto request = std::make_shared<std::string>();
  app.add_option("request", *request,
                 "\"CASE COUNT [INPUT [LAYOUT [FILE]]]\"; none lists the cases");
  return [request](const cli::GlobalOptions&) { return run_case(*request); };
}

const cli::Command checker{"case", "Pipe a benchmark case's inputs out, and check its results",
                           declare_case};
const cli::Command generator{"generate", "Write one of the benchmark's inputs", declare_generate};

} // namespace
} // namespace upsweep::bench
