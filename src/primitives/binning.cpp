#include "primitives/binning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "primitives/edges.hpp"

namespace upsweep::core {
namespace {

Attachment search(const Array& edges, std::uint32_t count, bool closes) {
  return [=](Launch& launch) {
    launch.choose("value/bin", "edges")
        .read("edges", edges, 1)
        .param("edge_count", count)
        .param("closes", closes ? 1 : 0);
  };
}

Attachment search(Planner& planner, Type type, const EdgeTable& table, bool close_last) {
  Array edges = planner.constant(table.words, std::max(size_of(type), 4U));
  edges.name = "bins";
  return search(edges, table.count, close_last && table.last_is_exact);
}

Attachment with_estimate(Attachment edges, Type type, const std::optional<Estimate>& estimate) {
  if (!estimate) return edges;
  return [edges, e = *estimate, type](Launch& launch) {
    edges(launch);
    launch.choose("value/bin", "estimate")
        .flag("HALF_KEYS", type == Type::f16)
        .constant("FLOAT_SHIFT", type == Type::bf16 ? 16 : 0)
        .flag("SIGNED_WORDS", type == Type::i32)
        .param("origin", std::bit_cast<std::uint32_t>(e.origin))
        .param("scale", std::bit_cast<std::uint32_t>(e.scale))
        .param("bias", std::bit_cast<std::uint32_t>(e.bias))
        .param("fraction_bits", e.fraction_bits)
        .param("margin", e.margin)
        .param("reach", e.reach);
  };
}

} // namespace

Result<BinRule> BinRule::create(Type type, Binning binning, bool close_last,
                                const Transform& function, const SnippetScope& scope) {
  BinRule rule{type, binning, close_last, scope};
  if (binning == Binning::function) {
    rule.user_.add_element("function.input", function.input, type, "StoredSample", "stored_sample");
    rule.user_.add_function("function.body", "bin_function", {{"x", "StoredSample"}, {"i", "u32"}},
                            "u32", function.body);
  } else if (!function.body.empty() || !function.input.empty()) {
    return Error{ErrorCode::invalid_argument, "function: given, but `binning` is not `function`"};
  }
  if (!rule.user_.status()) return rule.user_.status().error();
  return rule;
}

Attachment BinRule::even(Planner& planner, const Bins& bins) const {
  if (!std::isfinite(bins.low.nearest) || !std::isfinite(bins.high.nearest) ||
      at_most(bins.high, bins.low)) {
    planner.refuse("bins",
                   "the range is empty, reversed or not finite; low must be less than high");
    return {};
  }
  if (const auto whole = whole_width(type_, bins.low, bins.high, bins.count)) {
    return [whole = *whole, closes = close_last_](Launch& launch) {
      launch.choose("value/bin", "width")
          .param("low", static_cast<std::uint32_t>(whole.low))
          .param("low_high", static_cast<std::uint32_t>(whole.low >> 32U))
          .param("width", whole.width)
          .flag("WIDTH_IS_POWER_OF_TWO", std::has_single_bit(whole.width))
          .flag("CLOSES", closes);
    };
  }
  return with_estimate(
      search(planner, type_, even_edges(type_, bins.low, bins.high, bins.count), close_last_),
      type_, estimate_bins(type_, bins.low, bins.high, bins.count));
}

Attachment BinRule::by_edges(Planner& planner, const Bins& bins, const Array& gpu_edges) const {
  if (static_cast<bool>(bins.gpu_edges) == !bins.edges.empty()) {
    planner.refuse("bins", "give either edges or gpu_edges");
    return {};
  }
  if (gpu_edges) return search(gpu_edges, gpu_edges.length, close_last_);
  for (std::size_t index = 0; index < bins.edges.size(); ++index) {
    if (at_most(bins.edges[index == 0 ? 0 : index - 1], bins.edges[index])) continue;
    planner.refuse("bins.edges", "edge ", index,
                   " is NaN or less than the one before; they must be sorted");
    return {};
  }
  return with_estimate(search(planner, type_, explicit_edges(type_, bins.edges), close_last_),
                       type_, estimate_bins(type_, bins.edges));
}

BinRule::Checked BinRule::check(Planner& planner, const CheckedCall& call, const Bins& bins,
                                const SnippetArgs& wgsl) const {
  const std::uint32_t count = call.bins();
  if (binning_ != Binning::edges && (!bins.edges.empty() || bins.gpu_edges)) {
    planner.refuse("bins", "edges are given, but the descriptor's binning is not `edges`");
  } else if (bins.count != 0 && bins.count != count) {
    planner.refuse("bins", bins.count, " bins need one edge more, not ", bins.edges.size());
  }
  if (!planner.ok()) return {};

  Checked checked{count, whole_key(type_)};
  Attachment rule;
  if (binning_ == Binning::even) rule = even(planner, bins);
  if (binning_ == Binning::edges) rule = by_edges(planner, bins, call[bins.gpu_edges]);
  if (binning_ == Binning::bit_field) {
    const auto width = static_cast<std::uint32_t>(std::countr_zero(checked.count));
    if (!std::has_single_bit(checked.count)) {
      planner.refuse("bins", "a bit field has a power of two of bins, not ", count);
    } else if (std::uint64_t{bins.first_bit} + width > checked.field.bits.end) {
      planner.refuse("bins", width, " bits from bit ", bins.first_bit, " do not fit in ",
                     name(type_));
    }
    checked.field.bits = {bins.first_bit, bins.first_bit + width};
  }
  checked.attach = [this, rule, count, field = checked.field, inputs = call[wgsl]](Launch& launch) {
    launch.with(user_.shader())
        .choose("value/bin", binning_ == Binning::function ? "function" : "bit_field")
        .flag("WIDE_KEYS", size_of(type_) == 8)
        .param("bins", count);
    inputs.attach(launch);
    field.attach(launch);
    if (rule) rule(launch);
  };
  return checked;
}

} // namespace upsweep::core
