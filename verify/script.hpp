#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "verify/config.hpp"
#include "verify/order.hpp"

namespace upsweep::verify {

/// Elements of up to 8 bytes.
using Values = std::vector<std::uint64_t>;

/// Segments as a call is given them, and where they start and end.
struct Segmentation {
  Segments given;
  Indices offsets;
  std::uint32_t capacity = 0; ///< The most segments that the call can have.
};

/// Builds a Case call by call. It lays out each call's arguments and keeps what the buffers must
/// hold after it, so that a call may take what the one before has written.
class Script {
public:
  Script(Case& test, Random& draws) : random(draws), case_(test) {}

  /// Adds a call on `length` elements, in a capacity of at most `most`. A `chained` call takes the
  /// output and count of the call before instead, if they suit its config.
  void add(const CallConfig& of, std::uint32_t length, std::uint32_t most, bool chained);

  // The rest is for recipes.

  Random& random;
  CallConfig config;
  std::uint32_t n = 0; ///< The elements that the call takes.
  std::uint32_t capacity = 0;
  Count count;

  /// `length` values of a random distribution.
  Values draw(Type type, std::uint32_t length);
  /// Rows or offsets, as the config says: empty, tiny and huge segments mixed.
  Segmentation segments();
  Segmentation rows(std::uint32_t row_length) const;
  /// `number` as it is, or on the GPU with a capacity of `most`.
  Count count_of(std::uint32_t number, std::uint32_t most, bool on_gpu);

  /// The call's main input: `capacity` elements of the config's type, drawn or chained.
  Array source(const char* name);
  Array input(const char* name, std::uint32_t bytes, const Values& values);
  /// Random elements of any size. There is no array if the size is zero.
  Array noise(const char* name, std::uint32_t bytes, std::uint32_t length);
  Array output(const char* name, std::uint32_t bytes, std::uint32_t length);
  /// An output like `from`, or in place `from` itself.
  Array output_for(const char* name, const Array& from);
  /// An output that gets what fits of at most `most` elements, and that often is too short.
  Array bounded(const char* name, std::uint32_t bytes, std::uint32_t most);
  Array bounded_for(const char* name, const Array& from) {
    return config.in_place || !from ? from : bounded(name, from.bytes, from.length);
  }

  /// The first `length` elements, as they are by now.
  Values read(const Array& array, std::uint32_t length) const;
  /// These say what the call does. They ignore an array that is left out, and what does not fit
  /// one.
  void write(const Array& array, std::size_t index, std::uint64_t value);
  template <class T> void write(const Array& array, const std::vector<T>& values) {
    if (array) for_each_index(values.size(), [&](std::size_t i) { write(array, i, values[i]); });
  }
  /// to[i] = from[order[i]], or zeros past the end of `from`.
  void gather(const Array& from, const Array& to, const Indices& order);
  /// to[order[i]] = from[i], unless that is past the end of `to`. No index comes twice.
  void scatter(const Array& from, const Array& to, const Indices& order);

  template <class Descriptor> void call(Descriptor descriptor, typename Descriptor::Args args) {
    case_.calls.back().use = Use<Descriptor>{std::move(descriptor), std::move(args)};
  }
  /// Lets the next call take `result`: its first n elements, or as many as `counted` holds.
  void offer(const Array& result, const Array& counted = {});

private:
  struct Offer {
    Array array;
    Layout layout;
    std::uint32_t n;
    Count count;
  };

  Case& case_;
  std::optional<Offer> offer_;
  Array chained_;
  bool arena_is_open_ = false;
};

/// A recipe makes one call of its primitive in the Script's config, and works out its result.
namespace recipe {
#define UPSWEEP_RECIPE(Name, name) void name(Script& s);
UPSWEEP_PRIMITIVES(UPSWEEP_RECIPE)
#undef UPSWEEP_RECIPE
} // namespace recipe

} // namespace upsweep::verify
