// Plans as plain data, for upsweep/_wgpu.py to run on a device that Upsweep did not open.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "binding.hpp"
#include "host/gpu.hpp"
#include "primitives/program.hpp"

namespace upsweep::python {
namespace {

/// An array: its buffer's number, its offset and size in bytes, and its contents if the host has
/// them.
using Place = std::tuple<std::uint16_t, std::uint64_t, std::uint64_t, std::optional<host::Input>>;
/// The size and usage of each buffer, by its number. The first is a word for the output count.
using Buffers = std::vector<std::tuple<std::uint64_t, std::uint64_t>>;

std::size_t number_of(Buffer buffer) {
  return reinterpret_cast<std::uintptr_t>(buffer) -
         reinterpret_cast<std::uintptr_t>(placeholder(0));
}

/// Sets the views and the counts in `args`. Returns whether the call writes an output count.
bool place_arrays(const table::Table& table, void* args, const nb::dict& places) {
  for (const auto& list : table.lists)
    table::member_at<std::vector<View>>(args, list.offset).resize(list.size);
  std::vector<std::optional<core::HostArray>> arrays(table.arguments.size());
  for (const auto [key, place] : places) {
    const auto index = table.find(nb::cast<std::string_view>(key));
    if (!index) raise({.message = nb::cast<std::string>(key) + " is no array of this primitive"});
    const table::Argument& argument = table.arguments[*index];
    const auto [buffer, offset, size, contents] = nb::cast<Place>(place);
    if (size == 0 && !host::is_needed(argument)) continue;
    *argument.view(args) = {placeholder(buffer), offset, size};
    arrays[*index] = contents ? host::contents_of(*contents) : core::HostArray{size};
  }
  unwrap(core::check_host_arrays(table, args, arrays));
  const auto count = table.find("output_count");
  if (count) *table.arguments[*count].view(args) = placeholder(0);
  return count.has_value();
}

class Planner {
public:
  Planner(bool subgroups, std::uint32_t threads, std::uint32_t workgroup_bytes,
          std::uint32_t groups, std::uint32_t storage_buffers, std::uint64_t binding_bytes,
          const std::string& name, std::uint32_t vendor_id, bool software)
      : target_({.subgroups = subgroups,
                 .needs_enable_subgroups = false,
                 .max_threads = threads,
                 .max_workgroup_bytes = workgroup_bytes,
                 .max_groups = groups,
                 .max_storage_buffers = storage_buffers,
                 .max_binding_bytes = binding_bytes},
                {.adapter =
                     AdapterFacts{.device = name, .vendor_id = vendor_id, .software = software}}) {
    if (!target_.status()) raise(target_.status().error());
  }

  nb::tuple plan(std::string_view primitive, const nb::dict& fields, const nb::dict& options,
                 const nb::dict& places, const Buffers& buffers) {
    return with_primitive(primitive, fields, options, [&]<class D>(const D& described, auto& args) {
      using core::AnyProgram;
      return plan_call(unwrap(AnyProgram::create(target_, AnyProgram::source<D>, &described)),
                       &args, places, buffers);
    });
  }

  nb::tuple kernel(std::uint32_t id) const {
    const core::Kernel& found = *kernels_.at(id);
    constexpr const char* types[] = {"uniform", "read-only-storage", "storage"};
    nb::list bindings;
    for (const core::BindingType type : found.bindings)
      bindings.append(types[static_cast<int>(type)]);
    return nb::make_tuple(found.name, found.source, bindings);
  }

  std::string workgroup(const nb::dict& fields) const {
    return unwrap(workgroup_wgsl(target_, read_workgroup(fields)));
  }

  std::string explain(std::uint32_t id, std::string_view message) const {
    return core::explain_compile_error(*kernels_.at(id), message).message;
  }

private:
  nb::tuple plan_call(const core::AnyProgram& program, void* args, const nb::dict& places,
                      const Buffers& buffers) {
    const bool has_output_count = place_arrays(program.table, args, places);
    core::Planner planner{target_, [&](Buffer buffer) {
                            const auto [size, usage] = buffers.at(number_of(buffer));
                            return core::BufferFacts{size, usage};
                          }};
    program.plan(planner, args);
    const core::Plan plan = unwrap(planner.finish());

    // The caller's buffers are followed by the parameters, the persistent buffer and the scratch.
    const auto written = [&](const core::Range& range) {
      using Kind = core::BufferId::Kind;
      const auto& [kind, argument, scratch] = range.buffer;
      const std::size_t own = kind == Kind::scratch      ? 2 + scratch
                              : kind == Kind::persistent ? 1
                                                         : 0;
      return nb::make_tuple(kind == Kind::argument ? number_of(argument) : buffers.size() + own,
                            range.offset, range.size);
    };
    nb::list dispatches;
    for (const core::Dispatch& dispatch : plan.dispatches) {
      kernels_.emplace(dispatch.kernel->id, dispatch.kernel);
      nb::list bindings;
      for (const core::Range& range : dispatch.bindings) bindings.append(written(range));
      dispatches.append(
          nb::make_tuple(dispatch.label, dispatch.kernel->id, bindings,
                         nb::make_tuple(dispatch.groups_x, dispatch.groups_y),
                         dispatch.indirect ? nb::object{written(*dispatch.indirect)} : nb::none()));
    }
    nb::list scratch;
    for (const ScratchNeed& need : plan.scratch) scratch.append(need.size);
    const nb::bytes parameters{plan.parameters.data(), plan.parameters.size() * 4};
    const std::uint64_t count = table::member_at<Count>(args, program.table.count).capacity;
    return nb::make_tuple(parameters, scratch, dispatches,
                          has_output_count ? std::nullopt : std::optional{count});
  }

  core::Target target_;
  std::map<std::uint32_t, std::shared_ptr<const core::Kernel>> kernels_;
};

} // namespace

void bind_planner(nb::module_& module) {
  using std::uint32_t;
  module.attr("persistent_bytes") = core::persistent_bytes;
  nb::class_<Planner>{module, "Planner"}
      .def(nb::init<bool, uint32_t, uint32_t, uint32_t, uint32_t, std::uint64_t, const std::string&,
                    uint32_t, bool>())
      .def("plan", &Planner::plan)
      .def("kernel", &Planner::kernel)
      .def("workgroup", &Planner::workgroup)
      .def("explain", &Planner::explain);
}

} // namespace upsweep::python
