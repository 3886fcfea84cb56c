#pragma once

#include "upsweep/table.hpp"
#include "value.hpp"

namespace upsweep::js {

/// What src/core.ts calls an Argument.
Value write_argument(const table::Argument& argument);

/// Checks the typed arrays that a Reader has put in `args` as StandIn::array. Returns what
/// src/core.ts calls Sizes.
Value::Handle check_arrays(const table::Table& table, void* args);

} // namespace upsweep::js
