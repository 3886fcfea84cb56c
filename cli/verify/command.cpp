// `upsweep verify`: chooses cases, runs them and reports.

#include <chrono>
#include <map>
#include <memory>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "../command.hpp"
#include "files.hpp"
#include "runner.hpp"

namespace upsweep::verify {
namespace {

struct Request {
  Suite suite;
  bool quick = false;
  std::uint32_t random = 0;
  std::uint32_t first = 0;
  std::vector<std::uint32_t> only;
  double seconds = 0;
  std::string json;
  std::vector<std::string> switches;
};

std::string command_for(const Request& request, std::uint32_t number,
                        const cli::GlobalOptions& options) {
  const Suite& suite = request.suite;
  std::string command =
      fmt::format("upsweep verify --seed {} --max-log2 {} ", suite.seed, suite.max_log2);
  if (suite.random) {
    command += suite.min_log2 == 0 ? fmt::format("--forms {}", suite.forms)
                                   : fmt::format("--min-log2 {}", suite.min_log2);
    command += fmt::format(" --random 1 --first {}", number);
  } else {
    command += fmt::format("--case {}", number);
  }
  for (const std::string& name : request.switches) command += " --switch " + name;
  if (!options.adapter.empty()) command += fmt::format(" --adapter {:?}", options.adapter);
  if (options.no_subgroups) command += " --no-subgroups";
  if (options.default_limits) command += " --default-limits";
  if (!options.profile.empty()) command += fmt::format(" --profile {:?}", options.profile);
  return command;
}

class Session {
public:
  Session(const Request& request, const cli::GlobalOptions& options, const host::Device& device)
      : request_(request), options_(options), device_(device),
        device_name_(fmt::format("{} ({}, driver {})", device.facts().device, device.info().backend,
                                 device.info().driver)) {}

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  void run(std::uint32_t number, std::size_t done, std::size_t total) {
    const Case test = make_case(request_.suite, number);
    // A case is named before it runs, so that a hang or a crash shows which it was.
    if (!request_.suite.random || request_.suite.min_log2 != 0 || seconds() >= next_progress_) {
      fmt::print(stderr, "[{}/{}] case {}: {}\n", done + 1, total, number, test.name);
      next_progress_ = seconds() + 2;
    }
    const Status passed = run_on_its_setting(test);
    ++cases_;
    calls_ += test.calls.size();
    largest_ = std::max(largest_, test.largest_count);
    if (passed) return;
    const std::string command = command_for(request_, number, options_);
    fmt::print("FAILED case {}: {}\n  {}\n  device: {}\n  reproduce: {}\n", number, test.name,
               passed.error().message, device_name_, command);
    std::fflush(stdout);
    failures_.push_back({{"case", number},
                         {"name", test.name},
                         {"message", passed.error().message},
                         {"command", command}});
  }

  Status finish() const {
    fmt::print("{} cases, {} calls, {} failed, largest count {}, {:.1f} s, on {}\n", cases_, calls_,
               failures_.size(), largest_, seconds(), device_name_);
    if (!request_.json.empty()) {
      const nlohmann::ordered_json report{{"version", UPSWEEP_VERSION},
                                          {"device", device_name_},
                                          {"seed", request_.suite.seed},
                                          {"cases", cases_},
                                          {"calls", calls_},
                                          {"largest_count", largest_},
                                          {"failures", failures_}};
      const std::string text = report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
      if (Status saved = cli::write_text(request_.json, text + "\n"); !saved) return saved;
    }
    if (failures_.empty()) return {};
    return Error{ErrorCode::device, fmt::format("{} of {} cases failed", failures_.size(), cases_)};
  }

private:
  using Clock = std::chrono::steady_clock;

  Status run_on_its_setting(const Case& test) {
    if (!devices_.contains(test.setting)) {
      ContextOptions options = options_of(test.setting);
      for (const auto& [name, member] : switches)
        options.testing.*member |= std::ranges::count(request_.switches, name) != 0;
      auto device = device_.with_context(options);
      if (!device) return device.error();
      devices_.emplace(test.setting, *std::move(device));
    }
    return run_case(devices_.at(test.setting), test);
  }

  const Request& request_;
  const cli::GlobalOptions& options_;
  const host::Device& device_;
  std::map<Setting, host::Device> devices_;
  std::string device_name_;
  Clock::time_point start_ = Clock::now();
  double next_progress_ = 0;
  std::uint64_t cases_ = 0;
  std::uint64_t calls_ = 0;
  std::uint32_t largest_ = 0;
  nlohmann::ordered_json failures_ = nlohmann::ordered_json::array();
};

Status run(Request request, const cli::GlobalOptions& options) {
  request.suite.random = request.random != 0;
  if (request.suite.min_log2 > request.suite.max_log2) {
    return Error{ErrorCode::invalid_argument, "--min-log2 is above --max-log2"};
  }
  if (request.suite.min_log2 == 0 && request.suite.max_log2 > Suite::most_log2) {
    return Error{ErrorCode::invalid_argument,
                 fmt::format("--max-log2 above {} needs --min-log2", Suite::most_log2)};
  }
  const auto device = cli::open_device(options);
  if (!device) return device.error();
  Session session{request, options, *device};
  const std::size_t total = request.suite.random    ? request.random
                            : !request.only.empty() ? request.only.size()
                                                    : listed_cases(request.quick);
  for (std::uint32_t done = 0; done < total; ++done) {
    session.run(request.only.empty() ? request.first + done : request.only[done], done, total);
    if (request.seconds > 0 && session.seconds() >= request.seconds) break;
  }
  return session.finish();
}

cli::Action declare(CLI::App& app) {
  const auto request = std::make_shared<Request>();
  Suite& suite = request->suite;
  auto* quick = app.add_flag("--quick", request->quick, "Run only the first part of the list");
  app.add_option("--seed", suite.seed, "Choose other data")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("S")
      ->capture_default_str();
  app.add_option("--json", request->json, "Write the results")->type_name("FILE");
  std::vector<std::string> switch_names;
  for (const Switch& each : switches) switch_names.emplace_back(each.name);
  app.add_option("--switch", request->switches, "Act in every case as a GPU that does this")
      ->delimiter(',')
      ->check(CLI::IsMember(switch_names))
      ->type_name("NAME");
  auto* only = app.add_option("--case", request->only, "Run only these cases of the list")
                   ->delimiter(',')
                   ->check(CLI::Range(0U, listed_cases(false) - 1))
                   ->type_name("I")
                   ->excludes(quick);
  app.add_option("--max-log2", suite.max_log2, "Give a call at most 2^L elements")
      ->check(CLI::Range(0U, Suite::most_large_log2))
      ->type_name("L")
      ->capture_default_str();
  auto* random =
      app.add_option("--random", request->random, "Run N random cases instead of the list")
          ->check(CLI::Range(1U, 1'000'000'000U))
          ->type_name("N")
          ->excludes(quick, only);
  app.add_option("--first", request->first, "The number of the first random case")
      ->type_name("I")
      ->needs(random);
  auto* forms =
      app.add_option("--forms", suite.forms, "How many kinds of call the random cases mix")
          ->check(CLI::Range(1U, 1000U))
          ->type_name("N")
          ->capture_default_str()
          ->needs(random);
  app.add_option("--min-log2", suite.min_log2, "Make each random case one call of at least 2^L")
      ->check(CLI::Range(1U, Suite::most_large_log2))
      ->type_name("L")
      ->needs(random)
      ->excludes(forms);
  app.add_option("--seconds", request->seconds, "Start no random case after this time")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("T")
      ->needs(random);
  return [request](const cli::GlobalOptions& options) { return run(*request, options); };
}

const cli::Command command{"verify", "Check every primitive on this GPU against the CPU", declare};

} // namespace
} // namespace upsweep::verify
