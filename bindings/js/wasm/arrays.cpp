#include "arrays.hpp"

#include <algorithm>

#include "core/host_arrays.hpp"
#include "names.hpp"
#include "reader.hpp"

namespace upsweep::js {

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

Value::Handle check_arrays(const table::Table& table, void* args) {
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

} // namespace upsweep::js
