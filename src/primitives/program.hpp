#pragma once

#include "primitives/implementation.hpp"

namespace upsweep::core {

/// Refuses a member, at any depth, whose value is none of its enum's.
Status check_enums(const std::string& prefix, const std::vector<table::Member>& members);

/// A primitive's table and its implementation, for one descriptor: a Program without its types.
struct AnyProgram {
  /// How to get both from a descriptor of one type.
  struct Source {
    table::Table (*table)(const void* descriptor);
    Result<Implementation> (*implement)(const void* descriptor);
  };
  template <class Descriptor>
  static constexpr Source source{
      [](const void* d) { return table::table_of(*static_cast<const Descriptor*>(d)); },
      [](const void* d) { return implement(*static_cast<const Descriptor*>(d)); }};

  static Result<AnyProgram> create(const Target& target, const Source& source,
                                   const void* descriptor);

  void plan(Planner& planner, const void* args) const;
  void plan_check(Planner& planner) const;

  table::Table table;
  Implementation implementation;
};

} // namespace upsweep::core
