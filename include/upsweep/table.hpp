#pragma once

// What a primitive takes, as data. Each primitive's header ends with
//
//     void describe(table::Builder&, const Descriptor&, const Args&);
//
// and the argument checks, the host round trips, the front ends and `verify` all follow from it.
// Programs that only call primitives need nothing from here.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/reflect.hpp"

namespace upsweep {
struct Bins;
struct Monoid;
struct Segments;
struct SnippetArgs;
struct SnippetScope;
struct Transform;
enum class Op : std::uint8_t;
} // namespace upsweep

namespace upsweep::table {

enum class Role : std::uint8_t {
  input,
  output,
  output_count, ///< One u32: how long the bounded outputs would be if they had room.
  uniform,
  count,
  scalar,
};

/// How many elements an array has.
enum class Length : std::uint8_t {
  per_element, ///< One for each of the call's count.
  bounded,     ///< At most that, or the capacity. It gets what fits; the output count tells all.
  per_second,  ///< One for each of its second count.
  per_both,    ///< For each of both together.
  per_bin,
  per_segment,
  k_per_row,
  one,
  whole, ///< As many as its view holds. An output keeps the elements that are not written.
};

enum class Presence : std::uint8_t {
  required,
  optional,
  in_place, ///< An output that is its input if it is left out.
  unused,   ///< This descriptor has no use for it, so giving it is an error.
};

/// What the u32s of an input mean. They are checked if they are in host memory.
enum class Contents : std::uint8_t {
  any,
  indices, ///< Into the call's last argument of Length::whole.
  offsets, ///< Rising from 0 to the count.
};

struct Element {
  std::uint32_t bytes = 0;
  std::optional<Type> type;   ///< If it is a number.
  bool indexed = false;       ///< An Indexed of a `component`.
  Type component = Type::u32; ///< What it is made of. Words, if that is several types or unknown.

  Element() = default;
  Element(Type number) : bytes(Payload{number}.bytes), type(number), component(number) {}
  Element(Payload moved) : bytes(moved.bytes) {}
};

/// A buffer argument: a View, a Count or a Scalar somewhere in the Args.
struct Argument {
  std::string name; ///< Its path in the Args: "keys", "segments.offsets", "wgsl.buffers[0]".
  Role role = Role::input;
  Element element;
  Length length = Length::per_element;
  /// Elements beyond `length`, such as a closing offset. For `whole`, the fewest that it may have.
  std::uint32_t extra = 0;
  Presence presence = Presence::required;
  Contents contents = Contents::any;
  std::optional<std::size_t> source;   ///< The input whose elements this output moves.
  std::optional<std::size_t> in_place; ///< The input that this output may be exactly.
  std::size_t in_place_count = 1;      ///< It may be any of so many inputs, from that one on.

  std::size_t offset = 0;          ///< Of the member in the Args.
  std::optional<std::size_t> item; ///< If that member is a vector of Views.

  bool is_written() const { return role == Role::output || role == Role::output_count; }
  bool may_be_in_place_of(std::size_t input) const {
    return in_place && input >= *in_place && input - *in_place < in_place_count;
  }
  /// Null for a count on the host, and for an item past the end of its vector.
  View* view(void* args) const;
  const View* view(const void* args) const { return view(const_cast<void*>(args)); }
};

/// A member of a descriptor or of an Args.
struct Field {
  std::string_view name;
  std::size_t offset = 0;
  const Shape* shape = nullptr;
  bool required = false; ///< Whatever the descriptor says.
};

/// A primitive's table for one descriptor. The fields are the same for every descriptor.
struct Table {
  std::vector<Field> descriptor;
  std::vector<Field> args;
  std::vector<Argument> arguments; ///< An input comes before the outputs that refer to it.

  /// A vector of Views, and how many the descriptor declares.
  struct List {
    std::string_view name;
    std::size_t offset = 0;
    std::size_t size = 0;
  };
  std::vector<List> lists;

  /// Offsets in the Args of what the lengths depend on.
  std::size_t count = 0;
  std::optional<std::size_t> second_count, capacity, bins, segments, k, row_length;

  /// The index of the argument of that name.
  std::optional<std::size_t> find(std::string_view name) const;
};

/// The members of a descriptor or an Args.
std::vector<Member> members(const std::vector<Field>& fields, const void* object);

template <class T> T& member_at(const void* object, std::size_t offset) {
  return *reinterpret_cast<T*>(static_cast<std::byte*>(const_cast<void*>(object)) + offset);
}

/// Fills a Table. It is given members of the descriptor and the Args that it was made with.
class Builder {
public:
  Builder(Table& table, const void* descriptor, const void* args)
      : table_(table), descriptor_(descriptor), args_(args) {}

  void descriptor(std::initializer_list<Member> fields);
  /// Members of the Args that are no buffers.
  void options(std::initializer_list<Member> fields);

  // Each of these adds an argument. It has an element for each of the count's, and is required.

  Builder& input(std::string_view name, const View& view, Element element);
  Builder& output(std::string_view name, const View& view, Element element);
  /// An output that holds elements of the input `source`, which it then requires.
  Builder& output_of(std::string_view source, std::string_view name, const View& view);

  // These change the last argument.

  Builder& length(Length length, std::uint32_t extra = 0);
  /// Length::bounded, and optional.
  Builder& bounded(std::uint32_t extra = 0) { return length(Length::bounded, extra).optional(); }
  Builder& optional(bool is_optional = true);
  /// Unless `used`, the argument must be left out.
  Builder& only_if(bool used);
  Builder& holds(Contents contents);
  /// The output may be exactly this input, or any of this list of inputs: by default, its source.
  Builder& may_be_in_place(std::string_view input = {});
  /// The same, and it is if it is left out.
  Builder& in_place_by_default();

  // These add parts that several primitives share.

  void count(const Count& count);
  /// That of the arrays of Length::per_second.
  void second_count(std::string_view name, const Count& count);
  /// What bounds the bounded outputs, instead of the count.
  void capacity(const std::uint32_t& capacity);
  void output_count(const View& view);
  void scalar(std::string_view name, const Scalar& scalar, Element element);
  /// An input for each of `elements`.
  void inputs(std::string_view name, const std::vector<View>& views,
              const std::vector<Element>& elements);
  void segments(const Segments& segments);
  /// `edge` is the type of edges on the GPU.
  void bins(const Bins& bins, Type edge);
  void k_per_row(const std::uint32_t& k, const std::uint32_t& row_length);
  /// The same, where k is always 1.
  void one_per_row(const std::uint32_t& row_length);
  /// `wgsl` of the descriptor and of the Args. Call it before wgsl_type() and fold().
  void snippets(const SnippetScope& scope, const SnippetArgs& args);

  /// An element of a WGSL type, or `otherwise` if `type` is empty.
  Element wgsl_type(std::string_view type, Element otherwise = {}) const;

  struct Fold {
    Element input;
    Element result;
  };
  /// Adds these four fields of a scan's or a reduction's descriptor, and returns its elements.
  Fold fold(const Type& type, const Op& op, const std::optional<Monoid>& monoid,
            const Transform& transform);

private:
  Argument& add(std::string name, const void* member, Role role, Element element = {});
  void add_list(std::string_view name, const std::vector<View>& views,
                const std::vector<Element>& elements, Length length);
  std::size_t offset_in_args(const void* member) const;

  Table& table_;
  const void* descriptor_;
  const void* args_;
  std::string_view declarations_;
};

/// Element sizes mean something only if the descriptor is valid.
template <class Descriptor> Table table_of(const Descriptor& descriptor) {
  Table table;
  const typename Descriptor::Args args{};
  Builder builder{table, &descriptor, &args};
  describe(builder, descriptor, args);
  return table;
}

} // namespace upsweep::table
