#include <memory>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"

namespace upsweep::bench {
namespace {

CLI::IsMember one_of(std::span<const std::string_view> names) {
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

/// An option that may be repeated, or hold a list with commas, from a fixed set of names.
CLI::Option* add_names(CLI::App& app, const std::string& flag, std::vector<std::string>& chosen,
                       std::span<const std::string_view> names, const std::string& help) {
  return app.add_option(flag, chosen, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(one_of(names))
      ->type_name("NAME");
}

cli::Action declare_bench(CLI::App& app) {
  const auto options = std::make_shared<BenchOptions>();
  Selection& selection = options->selection;
  const CLI::Range elements{std::uint64_t{0}, std::uint64_t{max_count}};
  auto* words = app.add_option("cases-and-sizes", selection.words,
                               "Cases, or their first words, such as `sort`; and sizes: log2 up "
                               "to 29, or exact counts above 30");
  app.add_flag("--kernels", options->kernels, "Also time each kernel");
  auto* json = app.add_option("--json", options->json, "Write the results")->type_name("FILE");
  app.add_flag("--resident-only", options->resident_only, "Skip the host's times and baselines");
  auto* distribution = add_names(app, "--distribution", selection.distributions, distribution_names,
                                 "The inputs to generate");
  auto* input =
      app.add_option("--input", selection.file, "Use a .npy file, with the cases of its type")
          ->type_name("FILE")
          ->excludes(distribution);
  app.add_option("--offset", selection.layout.offset, "Start each view this many elements in")
      ->check(elements);
  auto* gpu_count = app.add_flag("--gpu-count", selection.layout.gpu_count, "Count on the GPU");
  app.add_option("--capacity", selection.layout.capacity, "The GPU count's capacity, as a size")
      ->check(elements)
      ->needs(gpu_count);
  auto* algorithm = app.add_option("--algorithm", selection.algorithms,
                                   "Force an algorithm on the cases that have it")
                        ->allow_extra_args(false)
                        ->type_name("NAME");
  app.add_option(
         "--route", selection.routes,
         "Time ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD or `default` as a row "
         "of its own; may be repeated")
      ->type_name("ROUTE")
      ->allow_extra_args(false)
      ->excludes(algorithm);
  app.add_option("--threshold", selection.thresholds, "Set a number of the device's policy")
      ->type_name("NAME=VALUE")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--key-bits", selection.key_bits, "Sort u32 keys by so many low bits")
      ->type_name("N")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1U, 32U));
  app.add_option("--silence", options->silence_every, "Make every N-th tile publish nothing")
      ->type_name("N");
  app.add_option("--warm-up", options->warm_up_ms, "Warm up for this long before each timing")
      ->type_name("MS")
      ->take_last()
      ->capture_default_str();
  app.add_option("--busy", options->busy_ms, "Time enough trials to fill this long")
      ->type_name("MS")
      ->capture_default_str();
  app.add_flag("--cpu-clock", options->cpu_clock, "Time as on a device without timestamps");
  app.add_flag("--serve", options->serve,
               "Answer lines of CASE COUNT [INPUT [LAYOUT [FILE]]] with JSON")
      ->excludes(words, json, distribution, input);

  std::vector<std::string_view> names;
  for (const Case& entry : all_cases()) names.push_back(entry.name);
  app.footer(fmt::format("Cases: {}", fmt::join(names, " ")));
  return [options](const cli::GlobalOptions& global) { return run_bench(*options, global); };
}

cli::Action declare_tune(CLI::App& app) {
  const auto options = std::make_shared<TuneOptions>();
  app.add_option("-o,--output", options->output, "The profile to write")
      ->type_name("FILE")
      ->capture_default_str();
  app.add_option("--max-log2", options->max_log2,
                 "The largest size to try; by default 24, or 16 on a software device")
      ->check(CLI::Range(8U, 28U));
  app.add_option("--seconds", options->seconds, "Start no more candidates after this long")
      ->check(CLI::Range(0.0, 86400.0))
      ->capture_default_str();
  std::vector<std::string_view> names(std::begin(workload_names), std::end(workload_names));
  names.emplace_back("thresholds");
  add_names(app, "--workload", options->workloads, names, "Tune only these");
  return [options](const cli::GlobalOptions& global) { return run_tune(*options, global); };
}

cli::Action declare_generate(CLI::App& app) {
  const auto options = std::make_shared<GenerateOptions>();
  std::vector<std::string_view> types;
  for (const Type type : column_types) types.push_back(name(type));
  app.add_option("type", options->type, "The elements' type")->required()->check(one_of(types));
  app.add_option("count", options->count, "The number of elements")
      ->required()
      ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{max_count}));
  app.add_option("distribution", options->distribution, "How their values are spread")
      ->required()
      ->check(one_of(distribution_names));
  app.add_option("-o,--output", options->output, "The .npy file to write")
      ->required()
      ->type_name("FILE");
  return [options](const cli::GlobalOptions&) { return run_generate(*options); };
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
const cli::Command bench{"bench", "Validate and time the primitives", declare_bench};
const cli::Command tune{"tune", "Find this GPU's fastest routes and write a profile", declare_tune};

} // namespace
} // namespace upsweep::bench
