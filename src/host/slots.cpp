#include "host/slots.hpp"

#include <cstring>

#include "core/text.hpp"

namespace upsweep::host {
namespace {

using table::Argument;

template <class... Parts> Error invalid(const Parts&... parts) {
  return {ErrorCode::invalid_argument, core::cat(parts...)};
}

/// An address on the host, or an offset into a buffer.
std::uint64_t start(const Input& array) {
  if (array.resident()) return array.view().offset;
  return reinterpret_cast<std::uintptr_t>(array.host().data());
}

bool overlap(const Input& a, const Input& b) {
  return !a.empty() && !b.empty() && a.view().buffer == b.view().buffer &&
         start(a) < start(b) + b.size() && start(b) < start(a) + a.size();
}

Result<std::vector<Slot>> by_names(const detail::Call& call, const Arrays& arrays) {
  const std::vector<Argument>& arguments = call.table.arguments;
  std::vector<Slot> slots(arguments.size());
  const auto place = [&](std::string_view name, const Slot& slot, bool output) -> Status {
    const auto index = call.table.find(name);
    if (!index || arguments[*index].is_written() != output ||
        arguments[*index].view(call.args) == nullptr)
      return invalid(name, " is not an ", output ? "output" : "input", " of this primitive");
    if (slot.array && !slot.array->empty()) slots[*index] = slot;
    return {};
  };
  for (const auto& [name, array] : arrays.inputs) {
    if (const Status known = place(name, {array}, false); !known) return known.error();
  }
  for (const auto& [name, array] : arrays.outputs) {
    if (const Status known = place(name, {array, array.host()}, true); !known) return known.error();
  }
  return slots;
}

/// Counts come from the arrays' sizes, so only other arguments may be views in the Args.
Status check_view_in_args(const Argument& argument) {
  if (argument.role == table::Role::count) {
    return invalid(argument.name, " is a GpuCount, but here the arrays give the counts; bind the "
                                  "call on the Context instead");
  }
  if (argument.length == table::Length::per_element ||
      argument.contents == table::Contents::offsets)
    return invalid(argument.name, " is a view in the Args; name it among the arrays");
  return {};
}

Status check_overlaps(const std::vector<Argument>& arguments, const std::vector<Slot>& slots) {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (!arguments[i].is_written()) continue;
    const Input output = slots[i].array.value_or(Input{});
    for (std::size_t j = 0; j < slots.size(); ++j) {
      const Input other = slots[j].array.value_or(Input{});
      if (i == j || !overlap(output, other)) continue;
      const bool same = start(output) == start(other) && output.size() == other.size();
      if (same && arguments[i].may_be_in_place_of(j)) continue;
      return invalid(arguments[i].name, " overlaps ", arguments[j].name,
                     "; an output must be apart, or be exactly its own input");
    }
  }
  return {};
}

} // namespace

core::HostArray contents_of(const Input& array) {
  if (array.resident()) return {array.size()};
  return {array.size(), [bytes = array.host()](std::uint64_t first, std::span<std::uint32_t> out) {
            std::memcpy(out.data(), &bytes[first * sizeof(std::uint32_t)], out.size_bytes());
          }};
}

bool is_needed(const Argument& argument) {
  return argument.presence == table::Presence::required ||
         argument.presence == table::Presence::in_place;
}

Result<std::vector<Slot>> fill_slots(const detail::Call& call, const Arrays& arrays) {
  for (const auto& list : call.table.lists) {
    auto& views = table::member_at<std::vector<View>>(call.args, list.offset);
    if (views.empty()) views.resize(list.size);
  }
  auto slots = by_names(call, arrays);
  if (!slots) return slots;

  const std::vector<Argument>& arguments = call.table.arguments;
  std::vector<std::optional<core::HostArray>> contents(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Slot& slot = (*slots)[i];
    const View* view = arguments[i].view(call.args);
    if (!slot.array && view != nullptr && *view) {
      if (const Status usable = check_view_in_args(arguments[i]); !usable) return usable.error();
      slot.buffer = *view;
    } else if (!slot.array && view != nullptr && is_needed(arguments[i])) {
      // It counts as empty. That includes an output that is in place by default, since host inputs
      // are never changed unasked.
      slot.array.emplace();
    }
    if (slot.array) contents[i] = contents_of(*slot.array);
  }
  const auto lengths = core::check_host_arrays(call.table, call.args, contents);
  if (!lengths) return lengths.error();
  if (const Status apart = check_overlaps(arguments, *slots); !apart) return apart.error();
  return slots;
}

} // namespace upsweep::host
