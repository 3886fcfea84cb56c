#include "run.hpp"

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "data/request.hpp"
#include "input_file.hpp"

namespace upsweep::bench {
namespace {

/// Keeps the last input, which the next case often wants too.
class Inputs {
public:
  const Column& get(Type type, std::uint64_t count, Distribution distribution) {
    if (const Key key{type, count, distribution}; key != key_) {
      column_ = generate(type, count, distribution);
      key_ = key;
    }
    return column_;
  }

private:
  using Key = std::tuple<Type, std::uint64_t, Distribution>;
  Key key_;
  Column column_;
};

/// A case that none of the variants applies to runs once, as it does by default.
std::vector<Variant> variants_of(const Case& entry, const Suite& suite) {
  std::vector<Variant> variants = suite.variants;
  std::erase_if(variants,
                [&](const Variant& variant) { return !applies(variant, entry.workload); });
  if (variants.empty()) variants.emplace_back();
  return variants;
}

Status time_resident(const Subject& subject, const Validated& validated,
                     const Conditions& conditions, Row& row) {
  auto timing = subject.time(validated, conditions.timing);
  if (!timing) return timing.error();
  row.method = validated.call.method();
  row.scratch_bytes = validated.scratch_bytes;
  row.resident = std::move(*timing);
  return {};
}

/// The median of as many runs as a tenth of a second holds.
Microseconds time_on_cpu(const Case& entry, const Column& input) {
  const Column out = zeros(input.type(), input.count());
  std::vector<Microseconds> samples;
  for (Microseconds spent{}; spent < std::chrono::milliseconds{100} && samples.size() < 100;) {
    spent += samples.emplace_back(time_of([&] { entry.on_cpu(input, out); }));
  }
  return host::median(std::move(samples));
}

class Runner {
public:
  Runner(Rig& rig, const Suite& suite) : rig_(rig), suite_(suite) {}

  std::vector<Row> run() && {
    for (const Case* entry : suite_.cases) {
      if (suite_.data) {
        run_input(*entry, *suite_.data, suite_.data_name);
        continue;
      }
      const auto distributions =
          suite_.distributions.empty() ? std::vector{entry->distribution} : suite_.distributions;
      for (const std::uint64_t count : suite_.counts) {
        for (const Distribution distribution : distributions) {
          run_input(*entry, inputs_.get(entry->type, count, distribution), name(distribution));
        }
      }
    }
    return std::move(rows_);
  }

private:
  void run_input(const Case& entry, const Column& input, std::string_view input_name) {
    const std::vector<Variant> variants = variants_of(entry, suite_);
    show_progress(fmt::format("{} of {}: uploading", entry.name, input.count()));
    auto subject =
        Subject::prepare(rig_, entry, input, suite_.conditions.layout, variants.size() > 1);
    cpu_time_.reset();
    for (const Variant& variant : variants) {
      Row row{entry.name, input.type(), input.count(), std::string{input_name}, variant.route};
      const Status done = subject ? measure(*subject, entry, input, variant, row) : subject.error();
      if (!done) row.error = done.error().message;
      print_row(row, suite_.conditions);
      rows_.push_back(std::move(row));
    }
  }

  Status measure(Subject& subject, const Case& entry, const Column& input, const Variant& variant,
                 Row& row) {
    const Conditions& conditions = suite_.conditions;
    const auto show = [&](std::string_view step) {
      show_progress(fmt::format("{} of {}: {}", entry.name, input.count(), step));
    };
    show("compiling and validating");
    if (!conditions.resident_only) rig_.forget_contexts();
    const auto validated = subject.validate(variant);
    if (!validated) return validated.error();
    show("timing");
    Status timed = time_resident(subject, *validated, conditions, row);
    if (!timed || conditions.resident_only) return timed;

    show("timing the host and the baselines");
    const auto host_times = subject.time_host(*validated);
    if (!host_times) return host_times.error();
    const auto copy = time_copy(input);
    if (!copy) return copy.error();
    if (!cpu_time_ && entry.on_cpu != nullptr) cpu_time_ = time_on_cpu(entry, input);
    row.first_bind = validated->first_bind;
    row.host = *host_times;
    row.copy = *copy;
    row.cpu = cpu_time_;
    return {};
  }

  Result<Microseconds> time_copy(const Column& input) {
    const std::size_t bytes = input.bytes().size();
    if (const auto known = copy_times_.find(bytes); known != copy_times_.end())
      return known->second;
    auto subject = Subject::prepare(rig_, *find_case("copy"), input);
    if (!subject) return subject.error();
    const auto validated = subject->validate({});
    if (!validated) return validated.error();
    const auto timing = subject->time(*validated, suite_.conditions.timing);
    if (!timing) return timing.error();
    return copy_times_[bytes] = timing->median;
  }

  Rig& rig_;
  const Suite& suite_;
  Inputs inputs_;
  std::optional<Microseconds> cpu_time_;
  std::map<std::size_t, Microseconds> copy_times_;
  std::vector<Row> rows_;
};

class Server {
public:
  Server(Rig& rig, const Suite& suite) : rig_(rig), suite_(suite) {}

  Row answer(const std::string& line) {
    Status done;
    if (!ready_ || line != line_) done = prepare(line);
    Row row = label_;
    if (ready_) done = time_resident(ready_->first, ready_->second, suite_.conditions, row);
    if (!done) row.error = done.error().message;
    return row;
  }

private:
  Status prepare(const std::string& line) {
    ready_.reset();
    line_ = line;
    label_ = {};
    const auto request = parse_request(line);
    if (!request) return request.error();
    const Case* entry = find_case(request->name);
    if (entry == nullptr) return Error{.message = "no case is named " + request->name};
    const Distribution distribution = request->distribution.value_or(entry->distribution);
    const Variant variant = variants_of(*entry, suite_).front();
    const bool generated = request->file.empty();
    label_ = {entry->name, entry->type, request->count,
              generated ? std::string{name(distribution)} : request->file, variant.route};
    const Result<Column> input = generated ? inputs_.get(entry->type, request->count, distribution)
                                           : load_input(*request, entry->type);
    if (!input) return input.error();
    Layout layout = suite_.conditions.layout;
    if (request->offset) layout.offset = 1;
    if (request->gpu_count) layout.gpu_count = true;
    auto subject = Subject::prepare(rig_, *entry, *input, layout);
    if (!subject) return subject.error();
    auto validated = subject->validate(variant);
    if (!validated) return validated.error();
    ready_.emplace(std::move(*subject), std::move(*validated));
    return {};
  }

  Rig& rig_;
  const Suite& suite_;
  Inputs inputs_;
  std::string line_;
  Row label_;
  std::optional<std::pair<Subject, Validated>> ready_;
};

} // namespace

const Case* find_case(std::string_view name) {
  const auto found = std::ranges::find(Cases::all(), name, &Case::name);
  return found == Cases::all().end() ? nullptr : &*found;
}

std::vector<Row> run_suite(Rig& rig, const Suite& suite) {
  print_heading(rig.device(), suite.conditions);
  return Runner{rig, suite}.run();
}

void serve(Rig& rig, const Suite& suite) {
  Server server{rig, suite};
  std::cout << greeting_json(rig.device()) << std::flush;
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << row_json(server.answer(line)) << std::flush;
  }
}

} // namespace upsweep::bench
