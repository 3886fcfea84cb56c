#pragma once

// The conformance check as plain data. A runner copies a Case's buffers to the GPU, records its
// calls in one encoder, copies the buffers back and asks for the first difference.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "upsweep/options.hpp"
#include "upsweep/primitives.hpp"

namespace upsweep::verify {

/// How a case's Context differs from a user's.
enum class Setting : std::uint8_t {
  plain,
  small_tiles, ///< And so few workgroups a dimension that grids fold.
  /// Small tiles, every second one silenced, ranking reversed, and the switches but for subgroups.
  hostile_small,
  hostile, ///< The same on the device's own routes.
  no_subgroups,
  partial_subgroups,
  long_sorts,  ///< The hybrid and the sample sort at every size, where routes keep them for the
               ///< largest.
  bad_samples, ///< The same, and the sample sort must fall back.
};
inline constexpr std::uint32_t setting_count = 8;

/// Something that WGSL allows a GPU to do, and that a whole run can be made to assume.
struct Switch {
  std::string_view name;
  bool TestSwitches::* member;
};
inline constexpr Switch switches[] = {{"whole-vector-stores", &TestSwitches::whole_vector_stores},
                                      {"partial-subgroups", &TestSwitches::partial_subgroups},
                                      {"permuted-lanes", &TestSwitches::permuted_lanes},
                                      {"stray-accesses", &TestSwitches::stray_accesses}};

ContextOptions options_of(Setting setting);
/// Tiles of 512 words and short windows, so that small inputs cross every boundary.
std::vector<Route> small_tile_routes();
/// The same for the network of a segmented sort, which then serves every count.
std::vector<Threshold> small_network_thresholds();

template <class Descriptor> struct Use {
  Descriptor descriptor;
  typename Descriptor::Args args; ///< Buffer i of the case is placeholder(i).
};

/// The Uses of all but the first, which gives a list with a comma before each item a start.
template <class First, class... Descriptors> using UseOf = std::variant<Use<Descriptors>...>;

#define UPSWEEP_DESCRIPTOR(Name, name) , Name##Descriptor
#define UPSWEEP_KIND(Name, name) name,
#define UPSWEEP_NAME(Name, name) #name,
// These three are in one order.
using AnyUse = UseOf<void UPSWEEP_PRIMITIVES(UPSWEEP_DESCRIPTOR)>;
enum class Kind : std::uint8_t { UPSWEEP_PRIMITIVES(UPSWEEP_KIND) };
inline constexpr std::string_view primitive_names[] = {UPSWEEP_PRIMITIVES(UPSWEEP_NAME)};
#undef UPSWEEP_DESCRIPTOR
#undef UPSWEEP_KIND
#undef UPSWEEP_NAME

struct Call {
  AnyUse use;
  std::string description;
};

inline std::size_t buffer_index(Buffer buffer) {
  return reinterpret_cast<std::uintptr_t>(buffer) - 1;
}

/// The arguments of a call, with `buffers[i]` in the place of placeholder(i).
template <class Descriptor, class Buffers>
typename Descriptor::Args placed(const Use<Descriptor>& use, const Buffers& buffers) {
  auto args = use.args;
  const table::Table described = table::table_of(use.descriptor);
  for (const table::Argument& argument : described.arguments) {
    View* view = argument.view(&args);
    if (view != nullptr && *view) view->buffer = buffers[buffer_index(view->buffer)];
  }
  return args;
}

/// A buffer's part of a case's memory, in whole words.
struct Piece {
  std::size_t begin = 0;
  std::size_t size = 0;
};

/// One argument's elements in a case's memory.
struct Array {
  const char* name = "";
  std::size_t call = 0;
  std::size_t begin = 0;
  std::uint32_t length = 0;
  std::uint32_t bytes = 0;
  std::uint32_t stride = 0;
  View view;

  std::size_t at(std::size_t index) const { return begin + index * stride; }
  operator View() const { return view; }
  explicit operator bool() const { return static_cast<bool>(view); }
};

struct Case {
  std::string name;
  Setting setting = Setting::plain;
  /// The calls share scratch of the runner's, filled with 0xff, and not a new Workspace.
  bool dirty_scratch = false;
  std::vector<Call> calls;
  std::uint32_t largest_count = 0;

  std::vector<std::byte> before; ///< All buffers, one after another.
  std::vector<std::byte> after;  ///< What they must hold in the end, guards and inputs too.
  std::vector<Piece> buffers;
  std::vector<Array> arrays;
};

/// Says where `memory` first differs from `test.after`, or nothing if it is the same.
std::string first_difference(const Case& test, std::span<const std::byte> memory);

/// A numbered series of cases. A case depends on nothing but these fields and its number.
struct Suite {
  static constexpr std::uint32_t most_log2 = 24;
  static constexpr std::uint32_t most_large_log2 = 28; ///< With `min_log2`.

  std::uint64_t seed = 1;
  bool random = false;         ///< Endless random cases instead of the list.
  std::uint32_t max_log2 = 21; ///< No call takes more than 2 to this power of elements.
  std::uint32_t forms = 6;     ///< Random cases of one seed mix so many kinds of call.
  /// Unless zero, a random case is one large call. An even case takes 2^max_log2 elements. An odd
  /// one takes at least 2^min_log2, or as many wide ones as fill 2^max_log2 words.
  std::uint32_t min_log2 = 0;
};

/// The length of the list, or of its quick part, which comes first.
std::uint32_t listed_cases(bool quick);
/// Unless the suite is random, `number` must be below listed_cases(false).
Case make_case(const Suite& suite, std::uint32_t number);

} // namespace upsweep::verify
