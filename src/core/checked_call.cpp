#include "core/checked_call.hpp"

#include <algorithm>

#include "upsweep/segmented.hpp"

namespace upsweep::core {
namespace {

using table::Argument;
using table::Length;
using table::member_at;
using table::Presence;
using table::Role;

// `whole` if that is not known, as for a placeholder without a size.
std::uint64_t held_by(const Planner& planner, const View& view, std::uint32_t bytes) {
  return !view || planner.is_unsized(view) ? whole : planner.room(view, bytes);
}

// A placeholder without a size may turn out as long as a binding, but no longer.
std::uint32_t bounded_room(const Planner& planner, View view, std::uint32_t bytes) {
  if (planner.is_unsized(view))
    view.size = planner.target().device().max_binding_bytes - view.offset % binding_alignment;
  return planner.room(view, bytes);
}

} // namespace

CheckedCall::CheckedCall(Planner& planner, const table::Table& table, const void* args)
    : table_(table), args_(args), arrays_(table.arguments.size()) {
  check_presence(planner);
  if (!planner.ok()) return;
  count_ = check_count(planner, "count", table.count, Length::per_element);
  for (const Argument& argument : table.arguments) {
    if (argument.offset == table.second_count)
      second_count_ = check_count(planner, argument.name, argument.offset, Length::per_second);
  }
  std::optional<std::uint64_t> offsets;
  if (table.segments) {
    const Segments& given = member_at<Segments>(args, *table.segments);
    if (given.offsets && given.row_length == 0) {
      // There is one offset more than there are segments.
      const std::uint64_t held = held_by(planner, given.offsets, 4);
      segments_ = planner.count(given.count, held == whole || held == 0 ? held : held - 1,
                                "segments.count");
    }
    if (given.offsets) offsets = segments_.capacity + 1;
  }
  const auto lengths =
      lengths_of(table, args, count_.capacity, second_count_.capacity, offsets, planner.surveys());
  if (!lengths) planner.refuse(lengths.error());
  if (!planner.ok()) return;
  lengths_ = *lengths;

  // Inputs come first, so that an overlap is blamed on the output.
  for (const bool outputs : {false, true}) {
    for (std::size_t index = 0; index < arrays_.size(); ++index) {
      if (table.arguments[index].is_written() == outputs)
        arrays_[index] = check_array(planner, index);
    }
  }
}

const View* CheckedCall::view_of(const Argument& argument) const {
  const View* view = argument.view(args_);
  return view != nullptr && *view ? view : nullptr;
}

void CheckedCall::check_presence(Planner& planner) const {
  for (const auto& [name, offset, size] : table_.lists) {
    const std::size_t given = member_at<std::vector<View>>(args_, offset).size();
    if (given != size) planner.refuse(name, given, " given, but the descriptor declares ", size);
  }
  for (const Argument& argument : table_.arguments) {
    if (view_of(argument) == nullptr) continue;
    if (argument.presence == Presence::unused)
      planner.refuse(argument.name, "given, but the descriptor does not ask for it");
    if (argument.source && view_of(table_.arguments[*argument.source]) == nullptr)
      planner.refuse(table_.arguments[*argument.source].name, "is required, but has no buffer");
  }
}

// A GpuCount without a capacity takes it from the inputs, or from the outputs of a primitive that
// has no inputs. Where no array depends on the count, any will do.
Extent CheckedCall::check_count(Planner& planner, std::string_view name, std::size_t offset,
                                Length length) const {
  std::optional<std::uint64_t> held;
  for (const Role role : {Role::input, Role::output}) {
    if (held) break;
    for (const Argument& argument : table_.arguments) {
      if (argument.role != role || argument.length != length) continue;
      std::uint64_t own = held_by(planner, *argument.view(args_), argument.element.bytes);
      if (own != whole) own -= std::min<std::uint64_t>(own, argument.extra);
      held = std::min(held.value_or(whole), own);
    }
  }
  return planner.count(member_at<Count>(args_, offset), held.value_or(max_count), name);
}

Array CheckedCall::check_array(Planner& planner, std::size_t index) const {
  const Argument& argument = table_.arguments[index];
  const std::uint32_t bytes = argument.element.bytes;
  if (argument.role == Role::count || !planner.ok()) return {};
  if (argument.role == Role::scalar) {
    return planner.scalar(argument.name, member_at<Scalar>(args_, argument.offset), bytes,
                          argument.element.type);
  }
  // An output that is in place by default goes by its input's name.
  const bool is_given = view_of(argument) != nullptr;
  const bool is_its_input = !is_given && argument.presence == Presence::in_place;
  if (!is_given && !is_its_input && argument.presence != Presence::required) return {};
  const Argument& named = is_its_input ? table_.arguments[argument.in_place.value()] : argument;
  const View& view = *named.view(args_);
  if (argument.role == Role::uniform)
    return planner.input(named.name, view, bytes, 1, usage::uniform);

  auto length = static_cast<std::uint32_t>(lengths_.of(argument));
  if (argument.length == Length::bounded)
    length = std::min(length, bounded_room(planner, view, bytes));
  if (argument.length == Length::whole)
    length = std::max(length, planner.room(view, bytes, length != 0 ? length : count_.capacity));
  if (!argument.is_written()) return planner.input(named.name, view, bytes, length);
  const auto replaceable = std::span{arrays_}.subspan(
      argument.in_place.value_or(0), argument.in_place ? argument.in_place_count : 0);
  return planner.output(named.name, view, bytes, length, replaceable);
}

bool CheckedCall::is_at(const Argument& argument, const void* member) const {
  return &member_at<std::byte>(args_, argument.offset) == member;
}

Array CheckedCall::find(const void* member) const {
  for (std::size_t index = 0; index < arrays_.size(); ++index) {
    if (is_at(table_.arguments[index], member)) return arrays_[index];
  }
  return {};
}

std::vector<Array> CheckedCall::operator[](const std::vector<View>& member) const {
  std::vector<Array> items;
  for (std::size_t index = 0; index < arrays_.size(); ++index) {
    if (is_at(table_.arguments[index], &member)) items.push_back(arrays_[index]);
  }
  return items;
}

} // namespace upsweep::core
