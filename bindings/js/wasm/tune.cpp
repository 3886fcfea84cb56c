// What src/bench/tune.ts calls. JavaScript measures asynchronously, so each step runs the tuner
// afresh on the measurements so far, until it asks for one more.

#include "bench/cases/tuner.hpp"
#include "options.hpp"
#include "reader.hpp"

namespace upsweep::bench {

table::Record describe(const TuneOptions& o) {
  return {"TuneOptions", {{"max_log2", o.max_log2}, {"workloads", o.workloads}}};
}

} // namespace upsweep::bench

namespace upsweep::js {
namespace {

using namespace bench;

Measurement read_measurement(Value row) {
  const double seconds = row["seconds"].number();
  if (row["error"] != Value{}) return {.failure = row["error"].text(), .seconds = seconds};
  const auto algorithm =
      std::ranges::find(algorithm_names, row["algorithm"].text()) - algorithm_names;
  return {row["resident_us"].number(), static_cast<Algorithm>(algorithm), {}, seconds};
}

Value write_trial(const Trial& trial) {
  const auto& [algorithm, route, thresholds] = trial.variant;
  const Value selection = Value::object({
      {"routes", Value::array(std::span{route ? &*route : nullptr, route ? 1U : 0U},
                              [](const Route& each) { return Value{format_route(each)}; })},
      {"thresholds",
       Value::array(thresholds,
                    [](const Threshold& each) { return Value{format_thresholds({&each, 1})}; })},
  });
  return Value::object({{"request", Value{trial.request}},
                        {"selection", selection},
                        {"profile", Value{trial.profile}},
                        {"progress", Value{trial.progress}}});
}

} // namespace

EXPORT("tune") Handle tune_step(Handle facts, Handle given, Handle seconds, Handle rows) {
  AdapterFacts adapter;
  TuneOptions options{.seconds = Value{seconds}.number()};
  Reader reader;
  reader.read("adapter", facts, adapter);
  reader.read("options", given, options);
  if (!reader.status()) return fail(reader.status().error());

  Value next;
  std::string report;
  std::uint32_t taken = 0;
  const auto measure = [&](const Trial& trial) -> Result<Measurement> {
    if (const Value row = Value{rows}[number(taken++)]; row != Value{})
      return read_measurement(row);
    next = write_trial(trial);
    return Error{};
  };
  const auto note = [&](const std::string& line) { report += line + "\n"; };
  const auto profile = tune(adapter, options, {measure, note, note});
  if (next != Value{}) return Value::object({{"next", next}}).handle();
  if (!profile) return fail(profile.error());
  return Value::object(
             {{"profile", Value{write_profile(adapter, *profile)}}, {"report", Value{report}}})
      .handle();
}

} // namespace upsweep::js
