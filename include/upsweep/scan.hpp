#pragma once

#include <cstdint>
#include <optional>

#include "upsweep/monoid.hpp"
#include "upsweep/program.hpp"
#include "upsweep/route.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

struct ScanArgs {
  View input;
  View output; ///< May be `input` itself.
  Count count;
  Scalar initial; ///< Optional: combined in before the first element.
  View total;     ///< Optional: receives `initial` combined with every element.
  SnippetArgs wgsl;
  std::uint32_t first_index = 0; ///< The first element's index, to transforms, argmin and argmax.
};

/// Prefix sums under any monoid, in operand order. Float results have the same bits on every run
/// on one device. With a count of zero only `total` is written.
struct ScanDescriptor {
  using Args = ScanArgs;

  Type type = Type::u32; ///< Numbers of 8 and 16 bits give results of 32.
  Op op = Op::add;
  std::optional<Monoid> monoid; ///< Replaces `type` and `op`.
  bool exclusive = false;       ///< Element i leaves out input i.
  Transform transform;
  SnippetScope wgsl;
  Algorithm algorithm = Algorithm::automatic; ///< Or single_pass, or hierarchical.
  /// `output` gets one element more, the total. So an exclusive sum of lengths gives Segments.
  bool append_total = false;
};
using Scan = Primitive<ScanArgs>;

inline void describe(table::Builder& t, const ScanDescriptor& d, const ScanArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  const auto [input, result] = t.fold(d.type, d.op, d.monoid, d.transform);
  t.descriptor(
      {{"exclusive", d.exclusive}, {"algorithm", d.algorithm}, {"append_total", d.append_total}});
  t.input("input", a.input, input);
  t.scalar("initial", a.initial, result);
  t.output("output", a.output, result)
      .length(table::Length::per_element, d.append_total ? 1 : 0)
      .may_be_in_place("input");
  t.output("total", a.total, result).length(table::Length::one).optional();
  t.count(a.count);
  t.options({{"first_index", a.first_index}});
}

} // namespace upsweep
