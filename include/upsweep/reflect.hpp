#pragma once

// Run-time types of descriptors and arguments, so that a front end reads, writes and declares all
// of them with one function each. Programs that only call primitives need nothing from here.
//
// A struct or an enum takes part through an overload of `describe` in its own namespace.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "upsweep/route.hpp"
#include "upsweep/view.hpp"

namespace upsweep::table {

enum class Kind : std::uint8_t {
  flag,         ///< bool
  uint32,       ///< std::uint32_t
  uint64,       ///< std::uint64_t
  real,         ///< double
  bound,        ///< Bound
  text,         ///< std::string
  view,         ///< View
  output_count, ///< A View of one u32 that a later call may take as its GpuCount.
  count,        ///< Count
  payload,      ///< Payload
  scalar,       ///< Scalar
  choice,       ///< An enum of one byte.
  record,       ///< A struct.
  optional,     ///< A std::optional: a list of at most one.
  list,         ///< A std::vector.
};

struct Shape;
template <class T> const Shape* shape_of();

/// A value of any Kind. Like a span, it owns nothing. Whoever made it knows if it may be written.
struct Ref {
  void* address = nullptr;
  const Shape* shape = nullptr;

  template <class T> static Ref to(const T& value) {
    return {const_cast<T*>(&value), shape_of<T>()};
  }
  template <class T> T& as() const { return *static_cast<T*>(address); }
};

inline constexpr bool required = true;

struct Member {
  std::string_view name;
  Ref value;
  bool required = false; ///< Its default is of no use.

  Member(std::string_view called, Ref ref, bool needed = false)
      : name(called), value(ref), required(needed) {}
  template <class T>
  Member(std::string_view called, const T& member, bool needed = false)
      : Member(called, Ref::to(member), needed) {}
};

struct Record {
  std::string_view name;
  std::vector<Member> members;
};

struct Choice {
  std::string_view name;
  std::vector<std::string_view> values; ///< In the enum's order.
};

/// A type. Only the functions of its kind are set.
struct Shape {
  Kind kind = Kind::flag;
  Choice (*choice)() = nullptr;
  Record (*record)(void* value) = nullptr;
  std::size_t (*size)(void* list) = nullptr;
  void (*resize)(void* list, std::size_t size) = nullptr;
  Ref (*at)(void* list, std::size_t index) = nullptr;
};

constexpr Shape make_shape(bool* /*type*/) { return {Kind::flag}; }
constexpr Shape make_shape(std::uint32_t* /*type*/) { return {Kind::uint32}; }
constexpr Shape make_shape(std::uint64_t* /*type*/) { return {Kind::uint64}; }
constexpr Shape make_shape(double* /*type*/) { return {Kind::real}; }
constexpr Shape make_shape(std::string* /*type*/) { return {Kind::text}; }
constexpr Shape make_shape(View* /*type*/) { return {Kind::view}; }
constexpr Shape make_shape(Count* /*type*/) { return {Kind::count}; }
constexpr Shape make_shape(Payload* /*type*/) { return {Kind::payload}; }
constexpr Shape make_shape(Scalar* /*type*/) { return {Kind::scalar}; }

template <class T> constexpr Shape make_shape(std::optional<T>* /*type*/) {
  using List = std::optional<T>;
  return {.kind = Kind::optional,
          .size = [](void* list) -> std::size_t { return static_cast<List*>(list)->has_value(); },
          .resize = [](void* list,
                       std::size_t size) { *static_cast<List*>(list) = size ? List{T{}} : List{}; },
          .at = [](void* list, std::size_t) { return Ref::to(**static_cast<List*>(list)); }};
}

template <class T> constexpr Shape make_shape(std::vector<T>* /*type*/) {
  using List = std::vector<T>;
  return {.kind = Kind::list,
          .size = [](void* list) { return static_cast<List*>(list)->size(); },
          .resize = [](void* list, std::size_t size) { *static_cast<List*>(list) = List(size); },
          .at = [](void* list, std::size_t i) { return Ref::to((*static_cast<List*>(list))[i]); }};
}

template <class T> constexpr Shape make_shape(T* /*type*/) {
  if constexpr (std::is_enum_v<T>) {
    static_assert(sizeof(T) == 1);
    return {.kind = Kind::choice, .choice = [] { return describe(T{}); }};
  } else {
    return {.kind = Kind::record,
            .record = [](void* value) { return describe(*static_cast<const T*>(value)); }};
  }
}

template <class T> const Shape* shape_of() {
  static constexpr Shape shape = make_shape(static_cast<T*>(nullptr));
  return &shape;
}

} // namespace upsweep::table

namespace upsweep {
table::Choice describe(Type /*type*/);
table::Choice describe(Algorithm /*type*/);
} // namespace upsweep
