// What src/core.ts calls. An instance of this module serves one Context.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "arrays.hpp"
#include "core/survey.hpp"
#include "names.hpp"
#include "options.hpp"
#include "reader.hpp"
#include "upsweep/primitives.hpp"

namespace upsweep::js {
namespace {

using Handle = Value::Handle;

std::optional<core::Target> target;
std::vector<std::shared_ptr<const core::Kernel>> kernels; ///< Those planned so far, by id.

/// A Program without its arguments' type.
struct AnyProgram {
  table::Table table;
  std::shared_ptr<void> (*make_args)();
  std::function<void(core::Planner&, const void* args)> plan;
  core::PlanFunction plan_check;

  Result<std::shared_ptr<void>> read_args(Value value, StandIn stand_in) const {
    std::optional<Type> number_type;
    for (const table::Argument& argument : table.arguments) {
      if (argument.role == table::Role::scalar) number_type = argument.element.type;
    }
    const std::shared_ptr<void> args = make_args();
    std::vector<table::Member> members = table::members(table.args, args.get());
    // Arrays imply the count and the outputs.
    for (table::Member& member : members) member.required &= stand_in != StandIn::array;
    Reader reader{stand_in, number_type};
    reader.read_members("args", value, members);
    if (!reader.status()) return reader.status().error();
    return args;
  }
};

template <class Descriptor> AnyProgram* create(Value value) {
  using Args = typename Descriptor::Args;
  Reader reader;
  Descriptor descriptor;
  reader.read_members("descriptor", value,
                      table::members(table::table_of(descriptor).descriptor, &descriptor));
  if (!reader.status()) return fail(reader.status().error()), nullptr;
  const auto made = make_program(*target, descriptor);
  if (!made) return fail(made.error()), nullptr;
  return new AnyProgram{
      table::table_of(descriptor),
      []() -> std::shared_ptr<void> { return std::make_shared<Args>(); },
      [program = *made](core::Planner& planner, const void* args) {
        program->plan(planner, *static_cast<const Args*>(args));
      },
      [program = *made](core::Planner& planner) { program->plan_check(planner); }};
}

struct Factory {
  const char* name;
  AnyProgram* (*create)(Value descriptor);
};

#define FACTORY(Name, name) {#name, create<Name##Descriptor>},
constexpr Factory factories[] = {UPSWEEP_PRIMITIVES(FACTORY)};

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

AnyProgram* program_at(Value address) {
  return reinterpret_cast<AnyProgram*>(static_cast<std::uintptr_t>(address.number()));
}

const core::Kernel& kernel_of(Value id) { return *kernels[static_cast<std::size_t>(id.number())]; }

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
       Value::array(factories, [](const Factory& f) { return Value{camel_case(f.name)}; })},
      {"subgroups", number(target->device().subgroups)},
      {"persistentBytes", number(core::persistent_bytes)},
  });
  return opened.handle();
}

EXPORT("create") Handle create_program(Handle index, Handle descriptor) {
  const Factory& factory = factories[static_cast<std::size_t>(Value{index}.number())];
  return number(reinterpret_cast<std::uintptr_t>(factory.create(descriptor))).handle();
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
