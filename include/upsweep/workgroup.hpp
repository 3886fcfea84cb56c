#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "upsweep/monoid.hpp"
#include "upsweep/sort.hpp"

namespace upsweep {

/// Declares NAME_scan(value) and NAME_reduce(value), which combine a NAME_Value from each thread,
/// in the threads' order.
struct WorkgroupScan {
  std::string name;
  Type type = Type::u32; ///< A number of 32 or 64 bits.
  Op op = Op::add;
  std::optional<Monoid> monoid; ///< Replaces `type` and `op`.
  std::string declarations;     ///< Structs, aliases, constants and functions that the monoid uses.
};

/// Declares NAME_sort(keys, count), a stable sort of `items` keys from each thread, and
/// NAME_sort_keys(keys, count), which leaves out the indices.
struct WorkgroupSort {
  std::string name;
  Type key = Type::u32;    ///< A number of 32 or 64 bits.
  std::uint32_t items = 4; ///< From 1 to 16.
  Order order = Order::ascending;
  std::optional<BitRange> bits; ///< As a sort's. Up to 32 take less time and memory.
};

/// Scans, reductions and sorts for a kernel of the user's own. Their WGSL goes before the kernel's.
/// The kernel's entry point takes a `workgroup_Invocation`, and first passes it to
/// `workgroup_enter`, which returns the thread's number. All threads then make each call together.
struct WorkgroupDescriptor {
  std::uint32_t threads = 256; ///< The kernel's workgroup size: a power of two, from 16.
  std::vector<WorkgroupScan> scans;
  std::vector<WorkgroupSort> sorts;
};

/// What Context::workgroup() calls.
Result<std::string> workgroup_wgsl(const core::Target& target,
                                   const WorkgroupDescriptor& descriptor);

inline table::Record describe(const WorkgroupScan& s) {
  return {"WorkgroupScan",
          {{"name", s.name, table::required},
           {"type", s.type},
           {"op", s.op},
           {"monoid", s.monoid},
           {"declarations", s.declarations}}};
}

inline table::Record describe(const WorkgroupSort& s) {
  return {"WorkgroupSort",
          {{"name", s.name, table::required},
           {"key", s.key},
           {"items", s.items},
           {"order", s.order},
           {"bits", s.bits}}};
}

inline table::Record describe(const WorkgroupDescriptor& d) {
  return {"WorkgroupDescriptor", {{"threads", d.threads}, {"scans", d.scans}, {"sorts", d.sorts}}};
}

} // namespace upsweep
