#pragma once

#include <cstdint>

#include "core/checked_call.hpp"
#include "core/user_code.hpp"
#include "primitives/key_order.hpp"
#include "upsweep/bins.hpp"

namespace upsweep::core {

/// How a histogram's or a multisplit's samples find their bins.
class BinRule {
public:
  static Result<BinRule> create(Type type, Binning binning, bool close_last,
                                const Transform& function, const SnippetScope& scope);

  Binning binning() const { return binning_; }
  const Shader& snippets() const { return user_.shader(); }

  /// One call's bins.
  struct Checked {
    std::uint32_t count = 0;
    KeyOrder field;    ///< Of a bit field.
    Attachment attach; ///< What value/bin.wgsl needs.
  };
  Checked check(Planner& planner, const CheckedCall& call, const Bins& bins,
                const SnippetArgs& wgsl) const;

private:
  BinRule(Type type, Binning binning, bool close_last, const SnippetScope& scope)
      : user_(scope), type_(type), binning_(binning), close_last_(close_last) {}

  Attachment even(Planner& planner, const Bins& bins) const;
  Attachment by_edges(Planner& planner, const Bins& bins, const Array& gpu_edges) const;

  UserCode user_;
  Type type_;
  Binning binning_;
  bool close_last_;
};

} // namespace upsweep::core
