// `upsweep bench`: measures a list of tasks, or answers requests for them.

#include <algorithm>
#include <iostream>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "gpu_job.hpp"
#include "input_file.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::bench {
namespace {

using namespace std::chrono_literals;

/// Sets a row's field to the median time of `work`, which returns a Status, by the host's clock.
/// It runs so many times, or until it has used up the budget.
Status time_on_host(Json& row, const char* field, std::size_t repeats, const auto& work,
                    Microseconds budget = Microseconds::max()) {
  std::vector<Microseconds> samples;
  for (Microseconds spent{}; spent < budget && samples.size() < repeats;) {
    const auto start = std::chrono::steady_clock::now();
    if (Status done = work(); !done) return done;
    spent += samples.emplace_back(std::chrono::steady_clock::now() - start);
  }
  row[field] = host::median(std::move(samples)).count();
  return {};
}

class Runner {
public:
  Runner(Devices& devices, const BenchOptions& options)
      : devices_(devices), options_(options),
        timing_{.warm_up = options.warm_up_ms * 1ms,
                .busy = options.busy_ms * 1ms,
                .kernels = options.kernels,
                .clock = options.cpu_clock ? host::Clock::cpu : host::Clock::gpu} {}

  /// Prints each variant's row as it is measured. One that fails holds its error, and no times.
  void run(const Task& task, Json& rows) {
    show(task, "uploading");
    auto job = GpuJob::upload(devices_, task);
    Json baselines;
    for (const Variant& variant : task.variants) {
      Json row = row_label(task, variant);
      if (!task.file.empty()) row["input"] = std::filesystem::path{task.file}.filename().string();
      Json times;
      const Status done = job ? measure(*job, task, variant, times, baselines) : job.error();
      row.update(done ? times : Json{{"error", done.error().message}});
      print_row(row, options_);
      rows.push_back(std::move(row));
    }
  }

  /// Answers each line of stdin with a row. A line that repeats the one before is only timed again.
  void serve() {
    print_line(greeting(devices_.chosen));
    Json label;
    std::optional<std::pair<GpuJob, Validated>> ready;
    const auto prepare = [&](const std::string& line) -> Status {
      ready.reset();
      label = {};
      const auto task = parse_request(line, options_.selection);
      if (!task) return task.error();
      label = row_label(*task, task->variants[0]);
      auto job = GpuJob::upload(devices_, *task);
      auto validated = job ? job->validate(task->variants[0]) : job.error();
      if (!validated) return validated.error();
      ready.emplace(*std::move(job), *std::move(validated));
      return {};
    };
    for (std::string line, last; std::getline(std::cin, line); last = line) {
      Status done = ready && line == last ? Status{} : prepare(line);
      Json row = label;
      if (ready) done = time_resident(ready->first, ready->second, row);
      if (!done) row["error"] = done.error().message;
      print_line(row);
    }
  }

private:
  static void show(const Task& task, std::string_view step) {
    cli::show_progress(fmt::format("{} of {}: {}", task.entry.name, task.count, step));
  }

  /// The first variant of a task times the `baselines`, and the others reuse them.
  Status measure(GpuJob& job, const Task& task, const Variant& variant, Json& row,
                 Json& baselines) {
    show(task, "compiling and validating");
    const auto validated = job.validate(variant);
    if (!validated) return validated.error();
    show(task, "timing");
    Status ok = time_resident(job, *validated, row);
    if (!ok || options_.resident_only) return ok;

    show(task, "timing the host and the baselines");
    if (baselines.empty()) ok = time_baselines(job.job, task, baselines);
    if (!ok) return ok;
    row.update(baselines);
    return time_host(job, *validated, row);
  }

  Status time_resident(const GpuJob& job, const Validated& validated, Json& row) const {
    const auto timing = host::benchmark(job.device, validated.call, timing_);
    if (!timing) return timing.error();
    row["algorithm"] = name(validated.call.method().algorithm);
    row["digit_bits"] = validated.call.method().digit_bits;
    row["scratch_bytes"] = validated.scratch_bytes;
    row["clock"] = name(timing->clock);
    row["trials"] = timing->trials;
    row["resident_us"] = timing->median.count();
    row["raw_us"] = timing->raw.count();
    for (const host::KernelTiming& kernel : timing->kernels) {
      row["kernels"].push_back({{"label", kernel.label}, {"us", kernel.median.count()}});
    }
    return {};
  }

  static Status time_host(GpuJob& job, const Validated& validated, Json& row) {
    const webgpu::Handle encoder{wgpuDeviceCreateCommandEncoder(job.device.handle(), nullptr)};
    const auto record = [&](const Result<BoundCall>& call) -> Status {
      if (!call) return call.error();
      call->record(encoder.get());
      return {};
    };
    row["cold_bind_us"] = validated.first_bind.count();
    Status ok = time_on_host(row, "round_trip_us", 3, [&] {
      const Status sent = job.send_inputs(true);
      return sent ? job.run(validated.call) : sent;
    });
    if (ok) ok = job.send_inputs(false);
    if (ok) ok = time_on_host(row, "warm_bind_us", 25, [&] { return record(validated.bind()); });
    if (ok) ok = time_on_host(row, "record_us", 25, [&] { return record(validated.call); });
    return ok ? job.device.status() : ok;
  }

  /// The copy kernel on as many bytes as the input has, and the same work on the CPU.
  Status time_baselines(const Job& job, const Task& task, Json& row) {
    const Task copy{all_cases().front(), ((task.count * size_of(task.entry.type)) + 3) / 4};
    if (!copy_times_.contains(copy.count)) {
      auto copying = GpuJob::upload(devices_, copy);
      const auto validated = copying ? copying->validate({}) : copying.error();
      const auto timing = validated ? host::benchmark(copying->device, validated->call, timing_)
                                    : validated.error();
      if (!timing) return timing.error();
      copy_times_[copy.count] = timing->median.count();
    }
    row["copy_us"] = copy_times_[copy.count];
    if (!job.on_cpu) return {};
    const Column out = zeros(task.entry.type, task.count);
    return time_on_host(row, "cpu_us", 100, [&] { return job.on_cpu(out), Status{}; }, 100ms);
  }

  Devices& devices_;
  const BenchOptions& options_;
  host::BenchmarkOptions timing_;
  std::map<std::size_t, double> copy_times_; ///< By the number of words.
};

Status run_bench(const BenchOptions& options, const cli::GlobalOptions& global) {
  Selection selection = options.selection;
  if (!selection.file.empty()) {
    const auto input = load_input(selection.file);
    if (!input) return input.error();
    selection.file_type = input->type();
    selection.file_count = static_cast<std::uint32_t>(std::min<std::size_t>(input->count(), ~0U));
  }
  // Wrong options are refused before a device is opened, although the default sizes depend on it.
  if (const auto tasks = make_tasks(selection); !tasks) return tasks.error();
  if (!options.json.empty()) {
    if (Status writable = check_writable(options.json); !writable) return writable;
  }
  auto devices = Devices::open(global);
  if (!devices) return devices.error();
  devices->options.testing.silence_every = options.silence_every;
  devices->options.testing.bad_sample = options.bad_sample;
  // A cold bind must not find the pipelines of an earlier Context.
  devices->options.testing.own_pipelines = !options.resident_only && !options.serve;
  Runner runner{*devices, options};
  if (options.serve) return runner.serve(), Status{};

  selection.software = devices->chosen.facts().software;
  const std::vector<Task> tasks = *make_tasks(selection);
  Json report = empty_report(devices->chosen, options, tasks.front().layout);
  Json& rows = report["results"];
  print_heading(devices->chosen, options);
  for (const Task& task : tasks) runner.run(task, rows);
  if (!options.json.empty()) {
    if (Status written = cli::write_text(options.json, json_text(report, 2)); !written)
      return written;
  }
  const auto failed = [](const Json& row) { return row.contains("error"); };
  const auto first = std::find_if(rows.begin(), rows.end(), failed);
  if (first == rows.end()) return {};
  return Error{ErrorCode::device, fmt::format("{} of {} rows failed, first {}: {}",
                                              std::count_if(first, rows.end(), failed), rows.size(),
                                              first->value("case", ""), first->value("error", ""))};
}

cli::Action declare_bench(CLI::App& app) {
  const auto options = std::make_shared<BenchOptions>();
  Selection& selection = options->selection;
  Layout& layout = selection.layout;
  const auto option = [&](const char* flag, const char* type, auto& value, const char* help) {
    return app.add_option(flag, value, help)->type_name(type)->allow_extra_args(false);
  };
  const CLI::Range elements{std::uint64_t{0}, std::uint64_t{max_count}};
  auto* words = app.add_option("cases-and-sizes", selection.words,
                               "Cases, or their first words, such as `sort`; and sizes: log2 up "
                               "to 29, or exact counts above 30");
  app.add_flag("--kernels", options->kernels, "Also time each kernel");
  auto* json = option("--json", "FILE", options->json, "Write the results");
  app.add_flag("--resident-only", options->resident_only, "Skip the host's times and baselines");
  auto* distribution =
      option("--distribution", "NAME", selection.distributions, "The inputs")->delimiter(',');
  auto* input = option("--input", "FILE", selection.file, "Use a .npy file, with its type's cases");
  input->excludes(distribution);
  option("--offset", "N", layout.offset, "Start each view this many elements in")->check(elements);
  auto* gpu_count = app.add_flag("--gpu-count", layout.gpu_count, "Count on the GPU");
  option("--capacity", "SIZE", layout.capacity, "Of the GPU count")->needs(gpu_count);
  auto* algorithm =
      option("--algorithm", "NAME", selection.algorithms, "Force it where cases have it");
  option("--route", "ROUTE", selection.routes,
         "Time ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD or `default` as a row")
      ->excludes(algorithm);
  option("--threshold", "NAME=VALUE", selection.thresholds, "Change the policy")->delimiter(',');
  option("--key-bits", "N", selection.key_bits, "Sort u32 keys by so many low bits")
      ->delimiter(',')
      ->check(CLI::Range(1U, 32U));
  option("--silence", "N", options->silence_every, "Make every N-th tile publish nothing");
  option("--bad-sample", "N", options->bad_sample,
         "Spoil a sample sort's first, second or third sample")
      ->check(CLI::Range(0U, 3U));
  option("--warm-up", "MS", options->warm_up_ms, "Before each timing; 200 by default")->take_last();
  option("--busy", "MS", options->busy_ms, "Time enough trials to fill this long; 20 by default");
  app.add_flag("--cpu-clock", options->cpu_clock, "Time as on a device without timestamps");
  app.add_flag("--serve", options->serve,
               "Answer lines of CASE COUNT [INPUT [LAYOUT [FILE]]] with JSON")
      ->excludes(words, json, distribution, input);

  std::string footer = "Cases:";
  for (const Case& entry : all_cases()) footer.append(" ").append(entry.name);
  app.footer(footer);
  return [options](const cli::GlobalOptions& global) { return run_bench(*options, global); };
}

const cli::Command command{"bench", "Validate and time the primitives", declare_bench};

} // namespace
} // namespace upsweep::bench
