#pragma once

// What Device::run() takes, and how it reaches the round trip that serves every primitive.

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "upsweep/call.hpp"
#include "upsweep/host/array.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/table.hpp"

namespace upsweep::host {

/// An array, and the argument's path in the primitive's Args: "keys", "segments.offsets".
template <class Elements> struct Named {
  std::string_view name;
  Elements array;
};

/// An optional argument is left out by not naming it, or by an empty array.
struct Arrays {
  std::vector<Named<Input>> inputs;
  std::vector<Named<Output>> outputs;
};

namespace detail {

/// A primitive and its Args, without their types.
struct Call {
  table::Table table;
  void* args = nullptr;
  std::function<Result<BoundCall>()> bind; ///< With `args` as they are then.
  bool uses_indices = true;                ///< Results may depend on a u32 index or count.
  const SortDescriptor* sort = nullptr;    ///< Set for a sort, which can be split into runs.
};

Result<std::size_t> run(const Device& device, const Call& call, const Arrays& arrays);

} // namespace detail
} // namespace upsweep::host
