#include "upsweep/table.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "core/wgsl_type.hpp"
#include "upsweep/bins.hpp"
#include "upsweep/segmented.hpp"

namespace upsweep {

table::Choice describe(Type /*type*/) {
  table::Choice choice{"Type"};
  for (const TypeInfo& type : all_types) choice.values.push_back(type.name);
  return choice;
}

table::Choice describe(Algorithm /*type*/) {
  return {"Algorithm", {std::begin(algorithm_names), std::end(algorithm_names)}};
}

namespace table {
namespace {

std::size_t offset_in(const void* object, const void* member) {
  return static_cast<std::size_t>(static_cast<const std::byte*>(member) -
                                  static_cast<const std::byte*>(object));
}

void add_fields(std::vector<Field>& fields, const void* object,
                std::initializer_list<Member> added) {
  for (const auto& [name, value, needed] : added) {
    fields.push_back({name, offset_in(object, value.address), value.shape, needed});
  }
}

} // namespace

View* Argument::view(void* args) const {
  if (role == Role::scalar) return &member_at<Scalar>(args, offset).view;
  if (role == Role::count) {
    std::optional<View>& gpu = member_at<Count>(args, offset).gpu;
    return gpu ? &*gpu : nullptr;
  }
  if (!item) return &member_at<View>(args, offset);
  auto& views = member_at<std::vector<View>>(args, offset);
  return *item < views.size() ? &views[*item] : nullptr;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index].name == name) return index;
  }
  return {};
}

std::vector<Member> members(const std::vector<Field>& fields, const void* object) {
  std::vector<Member> all;
  all.reserve(fields.size());
  for (const auto& [name, offset, shape, needed] : fields) {
    all.emplace_back(name, Ref{&member_at<std::byte>(object, offset), shape}, needed);
  }
  return all;
}

std::size_t Builder::offset_in_args(const void* member) const { return offset_in(args_, member); }

void Builder::descriptor(std::initializer_list<Member> fields) {
  add_fields(table_.descriptor, descriptor_, fields);
}

void Builder::options(std::initializer_list<Member> fields) {
  add_fields(table_.args, args_, fields);
}

Argument& Builder::add(std::string name, const void* member, Role role, Element element) {
  table_.arguments.push_back({.name = std::move(name),
                              .role = role,
                              .element = element,
                              .offset = offset_in_args(member)});
  return table_.arguments.back();
}

Builder& Builder::input(std::string_view name, const View& view, Element element) {
  options({{name, view, required}});
  add(std::string{name}, &view, Role::input, element);
  return *this;
}

Builder& Builder::output(std::string_view name, const View& view, Element element) {
  input(name, view, element);
  table_.arguments.back().role = Role::output;
  return *this;
}

Builder& Builder::output_of(std::string_view source, std::string_view name, const View& view) {
  const std::size_t index = table_.find(source).value();
  output(name, view, table_.arguments[index].element);
  table_.arguments.back().source = index;
  return *this;
}

Builder& Builder::length(Length length, std::uint32_t extra) {
  table_.arguments.back().length = length;
  table_.arguments.back().extra = extra;
  return *this;
}

Builder& Builder::optional(bool is_optional) {
  table_.args.back().required = false;
  if (is_optional) table_.arguments.back().presence = Presence::optional;
  return *this;
}

Builder& Builder::only_if(bool used) {
  if (!used) table_.arguments.back().presence = Presence::unused;
  return optional(false);
}

Builder& Builder::holds(Contents contents) {
  table_.arguments.back().contents = contents;
  return *this;
}

Builder& Builder::may_be_in_place(std::string_view input) {
  Argument& output = table_.arguments.back();
  output.in_place = input.empty() ? output.source : table_.find(input);
  for (const Table::List& list : table_.lists) {
    if (list.name != input) continue;
    output.in_place = table_.find(core::cat(input, "[0]"));
    output.in_place_count = list.size;
  }
  return *this;
}

Builder& Builder::in_place_by_default() {
  table_.arguments.back().presence = Presence::in_place;
  return may_be_in_place().optional(false);
}

void Builder::count(const Count& count) {
  options({{"count", count, required}});
  table_.count = add("count", &count, Role::count, Type::u32).offset;
}

void Builder::second_count(std::string_view name, const Count& count) {
  options({{name, count, required}});
  table_.second_count = add(std::string{name}, &count, Role::count, Type::u32).offset;
  length(Length::per_second);
}

void Builder::capacity(const std::uint32_t& capacity) {
  options({{"capacity", capacity}});
  table_.capacity = offset_in_args(&capacity);
}

void Builder::output_count(const View& view) {
  static constexpr Shape shape{Kind::output_count};
  output("output_count", view, Type::u32).length(Length::one).optional();
  table_.args.back().shape = &shape;
  table_.arguments.back().role = Role::output_count;
}

void Builder::scalar(std::string_view name, const Scalar& scalar, Element element) {
  options({{name, scalar}});
  add(std::string{name}, &scalar, Role::scalar, element);
  length(Length::one).optional();
}

void Builder::add_list(std::string_view name, const std::vector<View>& views,
                       const std::vector<Element>& elements, Length length) {
  table_.lists.push_back({name, offset_in_args(&views), elements.size()});
  for (std::size_t item = 0; item < elements.size(); ++item) {
    Argument& input = add(core::cat(name, "[", item, "]"), &views, Role::input, elements[item]);
    input.item = item;
    input.length = length;
    input.extra = length == Length::whole ? 1 : 0; // A snippet reads the last for any past it.
  }
}

void Builder::inputs(std::string_view name, const std::vector<View>& views,
                     const std::vector<Element>& elements) {
  options({{name, views}});
  add_list(name, views, elements, Length::per_element);
}

void Builder::segments(const Segments& segments) {
  add("segments.count", &segments.count, Role::count, Type::u32).presence = Presence::optional;
  add("segments.offsets", &segments.offsets, Role::input, Type::u32).presence = Presence::optional;
  length(Length::per_segment, 1).holds(Contents::offsets);
  options({{"segments", segments, required}});
  table_.segments = offset_in_args(&segments);
}

void Builder::bins(const Bins& bins, Type edge) {
  add("bins.gpu_edges", &bins.gpu_edges, Role::input, edge).presence = Presence::optional;
  length(Length::per_bin, 1);
  options({{"bins", bins, required}});
  table_.bins = offset_in_args(&bins);
}

void Builder::k_per_row(const std::uint32_t& k, const std::uint32_t& row_length) {
  options({{"k", k, required}});
  table_.k = offset_in_args(&k);
  one_per_row(row_length);
}

void Builder::one_per_row(const std::uint32_t& row_length) {
  options({{"row_length", row_length}});
  table_.row_length = offset_in_args(&row_length);
}

void Builder::snippets(const SnippetScope& scope, const SnippetArgs& args) {
  declarations_ = scope.declarations;
  descriptor({{"wgsl", scope}});
  options({{"wgsl", args}});
  // One struct needs no padding after it.
  Element uniforms;
  if (!scope.uniforms.empty()) {
    const auto layout = core::wgsl_layout(scope.uniforms, declarations_);
    uniforms.bytes = layout ? layout->size : 0;
  }
  add("wgsl.uniforms", &args.uniforms, Role::uniform, uniforms);
  length(Length::one).only_if(!scope.uniforms.empty());
  std::vector<Element> elements;
  elements.reserve(scope.buffers.size());
  for (const SnippetBuffer& buffer : scope.buffers) elements.push_back(wgsl_type(buffer.type));
  add_list("wgsl.buffers", args.buffers, elements, Length::whole);
}

Element Builder::wgsl_type(std::string_view type, Element otherwise) const {
  if (type.empty()) return otherwise;
  if (const auto number = core::number_named(type, declarations_)) return *number;
  const auto layout = core::wgsl_layout(type, declarations_);
  if (!layout) return otherwise;
  Element element = Payload{layout->stride()};
  for (const Type number : {Type::u32, Type::i32, Type::f32}) {
    const auto is_number = [&](const auto& scalar) { return scalar.type == name(number); };
    if (!std::ranges::all_of(layout->scalars, is_number)) continue;
    if (layout->scalars.front().path.empty()) return number;
    element.component = number;
  }
  return element;
}

Builder::Fold Builder::fold(const Type& type, const Op& op, const std::optional<Monoid>& monoid,
                            const Transform& transform) {
  descriptor({{"type", type}, {"op", op}, {"monoid", monoid}, {"transform", transform}});
  const Element operand = monoid ? wgsl_type(monoid->type) : type;
  Element result = monoid ? operand : widened(type);
  if (!monoid && (op == Op::argmin || op == Op::argmax)) {
    result.indexed = true;
    result.type.reset();
    result.bytes *= 2; // The index is padded to the value's size.
  }
  return {wgsl_type(transform.input, operand), result};
}

} // namespace table
} // namespace upsweep
