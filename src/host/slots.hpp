#pragma once

// Matches the arrays of Device::run() to a primitive's arguments, and checks them.

#include <optional>
#include <vector>

#include "core/host_arrays.hpp"
#include "upsweep/host/call.hpp"

namespace upsweep::host {

/// What a call has for one of its table's arguments.
struct Slot {
  std::optional<Input> array;
  WritableBytes download; ///< The same array, if it is an output in host memory.
  View buffer;            ///< Where a host array goes on the device, or else the Args' own view.

  bool is_resident() const { return array && array->resident(); }
  bool is_on_host() const { return array && !array->resident(); }
};

/// Returns a slot for each argument, and sets the counts in the call's Args. Refuses wrong names,
/// sizes, indices and offsets, and outputs that overlap other arrays.
Result<std::vector<Slot>> fill_slots(const detail::Call& call, const Arrays& arrays);

core::HostArray contents_of(const Input& array);
/// Whether an empty array stands for this argument. For any other, it means that there is none.
bool is_needed(const table::Argument& argument);

} // namespace upsweep::host
