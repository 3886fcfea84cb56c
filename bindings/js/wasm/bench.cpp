// What src/bench/job.ts calls. An instance of this module holds one job.

#include "bench/cases/job.hpp"
#include "options.hpp"
#include "reader.hpp"
#include "writer.hpp"

namespace upsweep::bench {

table::Record describe(const Layout& l) {
  return {"Layout", {{"offset", l.offset}, {"gpu_count", l.gpu_count}, {"capacity", l.capacity}}};
}

table::Record describe(const Selection& s) {
  return {"Selection",
          {{"words", s.words},
           {"distributions", s.distributions},
           {"algorithms", s.algorithms},
           {"routes", s.routes},
           {"thresholds", s.thresholds},
           {"key_bits", s.key_bits},
           {"layout", s.layout},
           {"file", s.file},
           {"file_type", s.file_type},
           {"file_count", s.file_count},
           {"software", s.software}}};
}

} // namespace upsweep::bench

namespace upsweep::js {
namespace {

using namespace bench;

Task task;
Job job;
std::optional<Column> cpu_output;

/// The tasks of the selection, or of a request under it, with one variant each.
Result<std::vector<Task>> read_tasks(Value given, Value request, Selection& selection) {
  Reader reader;
  reader.read("selection", given, selection);
  if (!reader.status()) return reader.status().error();
  if (request != Value{}) {
    const auto asked = parse_request(request.text(), selection);
    return asked ? Result{std::vector{*asked}} : asked.error();
  }
  const auto tasks = make_tasks(selection);
  if (!tasks) return tasks;
  std::vector<Task> single;
  for (const Task& each : *tasks) {
    for (const Variant& variant : each.variants) single.emplace_back(each).variants = {variant};
  }
  return single;
}

Value write_task(const Task& each) {
  const auto& [algorithm, route, thresholds] = each.variants[0];
  const Value label = Value::object({
      {"case", std::string_view{each.entry.name}},
      {"type", name(each.entry.type)},
      {"count", number(each.count)},
      {"input", each.file.empty() ? name(each.entry.distribution) : each.file},
      {"route", route ? Value{format_route(*route)} : Value{}},
      {"thresholds", thresholds.empty() ? Value{} : Value{format_thresholds(thresholds)}},
      {"forced", algorithm == Algorithm::automatic ? Value{} : name(algorithm)},
      {"key_bits", each.key_bits != 0 ? number(each.key_bits) : Value{}},
  });
  return Value::object({
      {"label", label},
      {"needsFile", Value::boolean(!each.file.empty())},
      {"bytes", number(std::uint64_t{each.count} * size_of(each.entry.type))},
      {"capacity", number(each.layout.capacity)},
      {"portable", Value::boolean(each.entry.parameters.portable)},
      {"options", Writer{}.write(context_options(each.entry, each.variants[0]))},
  });
}

} // namespace

EXPORT("names") Handle names() {
  const auto same = [](std::string_view name) { return name; };
  return Value::object(
             {{"cases",
               Value::array(all_cases(), [](const Case& c) -> std::string_view { return c.name; })},
              {"distributions", Value::array(distribution_names, same)}})
      .handle();
}

EXPORT("tasks") Handle tasks(Handle given, Handle request) {
  Selection selection;
  const auto all = read_tasks(given, request, selection);
  return all ? Value::array(*all, write_task).handle() : fail(all.error());
}

/// Makes the job of one of the tasks that tasks() gave, and returns its arrays.
EXPORT("make") Handle make(Handle given, Handle request, Handle index, Handle file) {
  Selection selection;
  const auto all = read_tasks(given, request, selection);
  if (!all) return fail(all.error());
  task = (*all)[static_cast<std::size_t>(Value{index}.number())];
  std::optional<Column> input;
  if (!task.file.empty()) {
    const Status fits = check_file(task, selection.file_type, selection.file_count);
    if (!fits) return fail(fits.error());
    Value{file}.copy_to(input.emplace(task.entry.type, task.count).bytes());
  }
  auto made = make_job(task, input);
  if (!made) return fail(made.error());
  job = *std::move(made);
  const Value arrays = Value::array(job.arrays, [](const Array& array) {
    return Value::object({
        {"contents", array.contents ? Value{array.contents->bytes()} : Value{}},
        {"isResult", Value::boolean(array.is_result)},
        {"offset", number(array.offset)},
        {"size", number(std::uint64_t{array.count} * size_of(array.type))},
        {"bufferSize", number(array.buffer_size)},
    });
  });
  // JavaScript has copies now. Only what the check needs stays in this module's 4 GiB.
  for (Array& array : job.arrays) array.contents.reset();
  return Value::object({{"arrays", arrays}, {"hasCpu", Value::boolean(bool{job.on_cpu})}}).handle();
}

EXPORT("call") Handle call(Handle buffers) {
  return Writer{buffers}.write(job.use_with(task.variants[0].algorithm)).handle();
}

EXPORT("check") Handle check(Handle given) {
  std::vector<Column> results;
  for (const Array& array : job.arrays) {
    if (!array.is_result) continue;
    const Value result = Value{given}[number(results.size())];
    if (!result.copy_to(results.emplace_back(array.type, array.count).bytes())) {
      return fail({.message = "a result has another size than its array"});
    }
  }
  const Status right = job.check(results, Ties::lowest_index);
  return right ? Handle{} : fail(right.error());
}

EXPORT("onCpu") void on_cpu() {
  if (!cpu_output) cpu_output = zeros(task.entry.type, task.count);
  job.on_cpu(*cpu_output);
}

} // namespace upsweep::js
