// What src/core.ts calls. An instance of this module serves one Context.
//
// A page first downloads what the functions marked EXPORT can reach, which is all that a sort
// needs. The rest is reached only through those that are `extern "C"`: see split.js.

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/host_arrays.hpp"
#include "core/sorted_runs.hpp"
#include "core/survey.hpp"
#include "names.hpp"
#include "options.hpp"
#include "primitives/program.hpp"
#include "reader.hpp"
#include "upsweep/workgroup.hpp"

std::optional<std::string_view> upsweep::core::shader_file(std::string_view path) {
  static std::map<std::string, std::string, std::less<>> files;
  const js::Value given = js::imports::shader(js::Value{path}.handle());
  if (given == js::Value{}) return std::nullopt;
  std::string& text = files[std::string{path}];
  if (text.empty()) text = given.text();
  return text;
}

namespace upsweep::js {
namespace {

std::optional<core::Target> target;
std::vector<std::shared_ptr<const core::Kernel>> kernels; ///< Those planned so far, by id.

/// A descriptor or an Args.
using Struct = std::unique_ptr<void, void (*)(void*)>;

template <class T> Struct make_struct() {
  return {new T{}, [](void* made) { delete static_cast<T*>(made); }};
}

struct Factory {
  core::AnyProgram::Source source;
  Struct (*make_descriptor)();
  Struct (*make_args)();
};

template <class Descriptor>
constexpr Factory factory_for{core::AnyProgram::source<Descriptor>, make_struct<Descriptor>,
                              make_struct<typename Descriptor::Args>};

#define NAME(Name, name) #name,
constexpr const char* primitives[] = {UPSWEEP_PRIMITIVES(NAME)};

/// What JavaScript holds the address of.
struct Created : core::AnyProgram {
  const Factory& factory;

  Result<Struct> read_args(Value value, StandIn stand_in) const {
    std::optional<Type> number_type;
    for (const table::Argument& argument : table.arguments) {
      if (argument.role == table::Role::scalar) number_type = argument.element.type;
    }
    Struct args = factory.make_args();
    std::vector<table::Member> members = table::members(table.args, args.get());
    // The core says which arguments a call lacks.
    for (table::Member& member : members) member.required = false;
    Reader reader{stand_in, number_type};
    reader.read_members("args", value, members);
    if (!reader.status()) return reader.status().error();
    return args;
  }
};

core::BufferFacts facts_of(Buffer buffer) {
  const Value value = from_buffer(buffer);
  return {static_cast<std::uint64_t>(value["size"].number()),
          static_cast<std::uint64_t>(value["usage"].number())};
}

Value write_need(const ScratchNeed& need) {
  return Value::object({{"size", number(need.size)}, {"usage", number(need.usage)}});
}

Value write_place(Value buffer, std::uint64_t offset, std::uint64_t size) {
  return Value::object({{"buffer", buffer}, {"offset", number(offset)}, {"size", number(size)}});
}

Value write_view(const View& view) {
  return write_place(from_buffer(view.buffer), view.offset, view.size);
}

Value write_range(const core::Range& range) {
  using enum core::BufferId::Kind;
  const core::BufferId& id = range.buffer;
  const Value buffer = id.kind == argument ? from_buffer(id.argument)
                       : id.kind == scratch
                           ? number(id.scratch)
                           : Value{id.kind == persistent ? "persistent" : "parameters"};
  return write_place(buffer, range.offset, range.size);
}

Value write_dispatch(const core::Dispatch& dispatch) {
  const std::uint32_t id = dispatch.kernel->id;
  if (id >= kernels.size()) kernels.resize(id + 1);
  kernels[id] = dispatch.kernel;
  return Value::object({
      {"label", Value{dispatch.label}},
      {"kernel", number(id)},
      {"bindings", Value::array(dispatch.bindings, write_range)},
      {"x", number(dispatch.groups_x)},
      {"y", number(dispatch.groups_y)},
      {"indirect", dispatch.indirect ? write_range(*dispatch.indirect) : Value{}},
  });
}

Value write_argument(const table::Argument& argument) {
  constexpr const char* roles[] = {"input", "output", "output-count", "uniform", "count", "scalar"};
  constexpr const char* presences[] = {"required", "optional", "in-place", "unused"};
  const table::Element& element = argument.element;
  const bool is_bounded = argument.length == table::Length::bounded;
  return Value::object({
      {"path", Value{camel_case(argument.name)}},
      {"role", roles[static_cast<int>(argument.role)]},
      {"presence", presences[static_cast<int>(argument.presence)]},
      {"bytes", number(element.bytes)},
      {"type", element.type ? name(*element.type) : Value{}},
      {"component", name(element.component)},
      {"source", argument.source ? number(*argument.source) : Value{}},
      {"perElement", Value::boolean(argument.length == table::Length::per_element)},
      {"beyondCount", is_bounded ? number(argument.extra) : Value{}},
  });
}

/// Checks the typed arrays that a Reader has put in `args`.
Handle check_arrays(const table::Table& table, void* args) {
  std::vector<std::optional<core::HostArray>> arrays(table.arguments.size());
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const View* view = table.arguments[i].view(args);
    const Value value = view != nullptr ? from_buffer(view->buffer) : Value{};
    if (value.kind() != Kind::bytes) continue;
    arrays[i] = {static_cast<std::uint64_t>(value["byteLength"].number()),
                 [value](std::uint64_t first, std::span<std::uint32_t> words) {
                   value.copy(first * 4, std::as_writable_bytes(words));
                 }};
  }
  const auto lengths = core::check_host_arrays(table, args, arrays);
  if (!lengths) return fail(lengths.error());
  const Value count = number(table::member_at<Count>(args, table.count).capacity);
  const bool streams = std::ranges::count(table.args, "first_index", &table::Field::name) != 0;
  return Value::object({{"count", count},
                        {"lengths", Value::array(*lengths, number)},
                        {"streams", Value::boolean(streams)}})
      .handle();
}

/// `supplied` is the caller's scratch, if there is any.
Handle finish(core::Planner& planner, Value supplied = {}) {
  const auto plan = planner.finish();
  if (!plan) return fail(plan.error());
  std::vector<View> views;
  if (supplied != Value{}) {
    Reader reader;
    reader.read("scratch", supplied, views);
    const Status fits = reader.status() ? planner.check_scratch(*plan, views) : reader.status();
    if (!fits) return fail(fits.error());
  }
  const Value method = Value::object({{"algorithm", name(plan->method.algorithm)},
                                      {"digitBits", number(plan->method.digit_bits)}});
  const Value written = Value::object({
      {"scratch", Value::array(plan->scratch, write_need)},
      {"supplied", Value::array(views, write_view)},
      {"parameters", std::as_bytes(std::span{plan->parameters})},
      {"dispatches", Value::array(plan->dispatches, write_dispatch)},
      {"overwritten", Value::array(plan->overwritten, write_view)},
      {"method", method},
  });
  return written.handle();
}

Created* program_at(Value address) {
  return reinterpret_cast<Created*>(static_cast<std::uintptr_t>(address.number()));
}

const core::Kernel& kernel_of(Value id) { return *kernels[static_cast<std::size_t>(id.number())]; }

Handle create_program(const Factory& factory, Handle given) {
  const Struct descriptor = factory.make_descriptor();
  const table::Table fields = factory.source.table(descriptor.get());
  Reader reader;
  reader.read_members("descriptor", given, table::members(fields.descriptor, descriptor.get()));
  if (!reader.status()) return fail(reader.status().error());
  auto program = core::AnyProgram::create(*target, factory.source, descriptor.get());
  if (!program) return fail(program.error());
  return number(reinterpret_cast<std::uintptr_t>(new Created{std::move(*program), factory}))
      .handle();
}

} // namespace

EXPORT("open") Handle open(Handle device, Handle adapter, Handle given) {
  Reader reader;
  core::Capabilities capabilities;
  ContextOptions options;
  reader.read("device", device, capabilities);
  if (Value{adapter} != Value{}) reader.read("adapterInfo", adapter, options.adapter);
  reader.read("options", given, options);
  if (!reader.status()) return fail(reader.status().error());
  target.emplace(capabilities, std::move(options));
  if (!target->status()) return fail(target->status().error());
  const Value opened = Value::object({
      {"primitives",
       Value::array(primitives, [](const char* name) { return Value{camel_case(name)}; })},
      {"subgroups", number(target->device().subgroups)},
      {"persistentBytes", number(core::persistent_bytes)},
  });
  return opened.handle();
}

EXPORT("createSort") Handle create_sort(Handle given) {
  return create_program(factory_for<SortDescriptor>, given);
}

extern "C" Handle create(Handle name, Handle given) {
#define FACTORY(Name, name) &factory_for<Name##Descriptor>,
  constexpr const Factory* factories[] = {UPSWEEP_PRIMITIVES(FACTORY)};
  for (std::size_t i = 0; i < std::size(primitives); ++i) {
    if (camel_case(primitives[i]) == Value{name}.text())
      return create_program(*factories[i], given);
  }
  return fail({.message = core::cat("no primitive is named \"", Value{name}.text(), "\"")});
}

extern "C" Handle workgroup(Handle given) {
  WorkgroupDescriptor descriptor;
  Reader reader;
  reader.read("descriptor", given, descriptor);
  if (!reader.status()) return fail(reader.status().error());
  const auto wgsl = workgroup_wgsl(*target, descriptor);
  return wgsl ? Value{*wgsl}.handle() : fail(wgsl.error());
}

EXPORT("release") void release(Handle program) { delete program_at(program); }

EXPORT("check") Handle check(Handle program) {
  core::Planner planner{*target, facts_of};
  program_at(program)->plan_check(planner);
  return finish(planner);
}

EXPORT("plan") Handle plan(Handle program, Handle given, Handle supplied) {
  const auto args = program_at(program)->read_args(given, StandIn::nothing);
  if (!args) return fail(args.error());
  core::Planner planner{*target, facts_of};
  program_at(program)->plan(planner, args->get());
  return finish(planner, supplied);
}

EXPORT("scratch") Handle scratch(Handle program, Handle given) {
  const auto args = program_at(program)->read_args(given, StandIn::name);
  if (!args) return fail(args.error());
  const auto needs = core::scratch_needs(
      *target, [&](core::Planner& planner) { program_at(program)->plan(planner, args->get()); });
  return needs ? Value::array(*needs, write_need).handle() : fail(needs.error());
}

EXPORT("everyKernel") Handle every_kernel(Handle program, Handle given) {
  const auto args = program_at(program)->read_args(given, StandIn::nothing);
  if (!args) return fail(args.error());
  const auto plan = core::plan_every_kernel(*target, facts_of, [&](core::Planner& planner) {
    program_at(program)->plan(planner, args->get());
  });
  if (!plan) return fail(plan.error());
  return Value::object({{"dispatches", Value::array(plan->dispatches, write_dispatch)}}).handle();
}

EXPORT("arguments") Handle arguments(Handle program) {
  return Value::array(program_at(program)->table.arguments, write_argument).handle();
}

EXPORT("checkArrays") Handle arrays(Handle program, Handle given) {
  const auto args = program_at(program)->read_args(given, StandIn::array);
  return args ? check_arrays(program_at(program)->table, args->get()) : fail(args.error());
}

EXPORT("cutRuns") Handle cut_runs(Handle given, Handle length) {
  const Value runs{given};
  const Value keys = runs["keys"];
  const auto whole_number = [](Value value) { return static_cast<std::uint64_t>(value.number()); };
  SortDescriptor descriptor;
  std::optional<BitRange> bits;
  Reader reader;
  reader.read_members("descriptor", runs["descriptor"],
                      table::members(table::table_of(descriptor).descriptor, &descriptor));
  if (runs["bits"] != Value{}) reader.read("bits", runs["bits"], bits);
  if (!reader.status()) return fail(reader.status().error());
  const auto key_at = [&](std::uint64_t position) {
    const std::uint32_t size = size_of(descriptor.key);
    std::uint64_t key = 0;
    keys.copy(position * size, std::as_writable_bytes(std::span{&key, 1}).first(size));
    return key;
  };
  const core::SortedRuns sorted{descriptor, bits, whole_number(keys["length"]),
                                whole_number(runs["runLength"]), key_at};
  return Value::array(sorted.cut(whole_number(length)), number).handle();
}

EXPORT("kernel") Handle kernel(Handle id) {
  constexpr const char* types[] = {"uniform", "read-only-storage", "storage"};
  const auto write_type = [&](core::BindingType t) { return Value{types[static_cast<int>(t)]}; };
  const core::Kernel& found = kernel_of(id);
  const Value written = Value::object({{"name", Value{found.name}},
                                       {"source", Value{found.source}},
                                       {"bindings", Value::array(found.bindings, write_type)}});
  return written.handle();
}

EXPORT("explain") Handle explain(Handle id, Handle message) {
  return fail(core::explain_compile_error(kernel_of(id), Value{message}.text()));
}

} // namespace upsweep::js
