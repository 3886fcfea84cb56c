#pragma once

#include <cstdint>
#include <optional>

#include "upsweep/comparator.hpp"
#include "upsweep/program.hpp"
#include "upsweep/segmented.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

enum class Side : std::uint8_t {
  lower, ///< As lower_bound: before the keys that equal the query.
  upper, ///< As upper_bound: after them.
};

struct SearchArgs {
  View keys; ///< Sorted. If they are not, each result is unspecified, but at most `count`.
  Count count;
  View queries;
  Count query_count;
  View output;                  ///< A u32 for each query.
  std::optional<BitRange> bits; ///< Those that the keys were sorted on.
  SnippetArgs wgsl;
};

/// Finds where each query belongs among keys that a sort with the same fields has ordered.
struct SearchDescriptor {
  using Args = SearchArgs;

  Type key = Type::u32;
  Side side = Side::lower;
  Order order = Order::ascending;
  bool nan_last = false;
  Comparator less; ///< Replaces the sort's order.
  SnippetScope wgsl;
};
using Search = Primitive<SearchArgs>;

struct SegmentedSearchArgs {
  View keys; ///< Each segment is sorted.
  Count count;
  Segments segments;
  View queries;
  Count query_count;
  View query_segments; ///< A u32 for each query. A segment past the last is empty, and at `count`.
  std::uint32_t queries_per_segment = 0; ///< Instead of those: so many for each segment in turn.
  View output;                           ///< A u32 for each query.
  std::optional<BitRange> bits;
  SnippetArgs wgsl;
};

/// Searches one segment for each query, as a SearchDescriptor with the same fields would.
struct SegmentedSearchDescriptor {
  using Args = SegmentedSearchArgs;

  Type key = Type::u32;
  Side side = Side::lower;
  Order order = Order::ascending;
  bool nan_last = false;
  Comparator less;
  SnippetScope wgsl;
  bool within_segment = false; ///< Results count from their segment's start, not the input's.
};
using SegmentedSearch = Primitive<SegmentedSearchArgs>;

inline table::Choice describe(Side /*type*/) { return {"Side", {"lower", "upper"}}; }

/// What both have.
template <class Descriptor>
void describe_search(table::Builder& t, const Descriptor& d, const typename Descriptor::Args& a) {
  t.descriptor({{"key", d.key},
                {"side", d.side},
                {"order", d.order},
                {"nan_last", d.nan_last},
                {"less", d.less}});
  t.snippets(d.wgsl, a.wgsl);
  const table::Element key = t.wgsl_type(d.less.type, d.key);
  t.input("keys", a.keys, key);
  t.count(a.count);
  t.input("queries", a.queries, key).length(table::Length::per_second);
  t.second_count("query_count", a.query_count);
  t.output("output", a.output, Type::u32).length(table::Length::per_second);
  t.options({{"bits", a.bits}});
}

inline void describe(table::Builder& t, const SearchDescriptor& d, const SearchArgs& a) {
  describe_search(t, d, a);
}

inline void describe(table::Builder& t, const SegmentedSearchDescriptor& d,
                     const SegmentedSearchArgs& a) {
  describe_search(t, d, a);
  t.descriptor({{"within_segment", d.within_segment}});
  t.segments(a.segments);
  t.input("query_segments", a.query_segments, Type::u32)
      .length(table::Length::per_second)
      .optional();
  t.options({{"queries_per_segment", a.queries_per_segment}});
}

} // namespace upsweep
