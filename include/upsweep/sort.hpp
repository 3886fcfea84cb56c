#pragma once

#include <cstdint>
#include <optional>

#include "upsweep/program.hpp"
#include "upsweep/route.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"
#include "upsweep/type.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

enum class Order : std::uint8_t { ascending, descending };

/// Bits [begin, end) of a key's order-preserving unsigned form. The others are ignored and kept.
struct BitRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

enum class SortOutput : std::uint8_t {
  keys,             ///< The keys, and their values if the descriptor has any.
  keys_and_indices, ///< The keys, and for each the u32 index that it came from.
  indices,          ///< Only the indices; the keys stay as they are.
};

struct SortArgs {
  View keys;
  View values;
  Count count;
  View output_keys;             ///< By default `keys`: in place.
  View output_values;           ///< By default `values`: in place.
  View output_indices;          ///< Required when the descriptor asks for indices.
  std::optional<BitRange> bits; ///< By default the whole key.
  SnippetArgs wgsl;
};

/// A stable radix sort, descending too. Floats order as in NumPy: -0 equals +0 and every NaN is
/// greater than infinity. Key bits are preserved.
struct SortDescriptor {
  using Args = SortArgs;

  Type key = Type::u32;
  Payload value; ///< Cannot be combined with indices.
  SortOutput output = SortOutput::keys;
  Order order = Order::ascending;
  Algorithm algorithm = Algorithm::automatic; ///< Or onesweep, reduce_then_scan or four_bit.
  /// NaNs come last in a descending sort too. It has no effect on a sort of part of a key's bits.
  bool nan_last = false;
  /// Computes each key, once, from an element of `keys`, which then stay as they are. The computed
  /// keys go to `output_keys`, which may be left out if there are values.
  Transform transform;
  SnippetScope wgsl;
};
using Sort = Primitive<SortArgs>;

inline table::Choice describe(Order /*type*/) { return {"Order", {"ascending", "descending"}}; }

inline table::Choice describe(SortOutput /*type*/) {
  return {"SortOutput", {"keys", "keys-and-indices", "indices"}};
}

inline table::Record describe(const BitRange& b) {
  return {"BitRange", {{"begin", b.begin}, {"end", b.end, table::required}}};
}

/// What every kind of sort has, and a multisplit. `computed` is the key, if a snippet makes it.
template <class Descriptor>
void describe_reordering(table::Builder& t, const Descriptor& d, const typename Descriptor::Args& a,
                         table::Element key, std::optional<Type> computed = {}) {
  const bool has_values = d.value.bytes != 0;
  t.descriptor({{"key", d.key}, {"value", d.value}, {"output", d.output}});
  t.input("keys", a.keys, key);
  t.input("values", a.values, d.value).only_if(has_values);
  t.count(a.count);
  if (computed) {
    t.output("output_keys", a.output_keys, *computed).optional(has_values);
  } else {
    t.output_of("keys", "output_keys", a.output_keys).in_place_by_default();
  }
  t.only_if(d.output != SortOutput::indices);
  t.output_of("values", "output_values", a.output_values).in_place_by_default().only_if(has_values);
  t.output("output_indices", a.output_indices, Type::u32).only_if(d.output != SortOutput::keys);
}

inline void describe(table::Builder& t, const SortDescriptor& d, const SortArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  describe_reordering(t, d, a, t.wgsl_type(d.transform.input, d.key),
                      d.transform.body.empty() ? std::nullopt : std::optional{d.key});
  t.descriptor({{"order", d.order}, {"algorithm", d.algorithm}, {"nan_last", d.nan_last}});
  t.descriptor({{"transform", d.transform}});
  t.options({{"bits", a.bits}});
}

} // namespace upsweep
