#pragma once

// A recipe makes one call of its primitive in the Script's form, and works out its result.

#include "verify/script.hpp"

namespace upsweep::verify {

/// The recipe of the form's kind.
void follow_recipe(Script& s);

namespace recipe {

#define UPSWEEP_RECIPE(Name, name) void name(Script& s);
UPSWEEP_PRIMITIVES(UPSWEEP_RECIPE)
#undef UPSWEEP_RECIPE

/// Segments as a call is given them, and where they start and end.
struct Segmentation {
  Segments given;
  Indices offsets;
  std::uint32_t capacity = 0; ///< The most segments that the call can have.
};
/// Rows or offsets, as the form says.
Segmentation segmentation(Script& s);
Segmentation rows_of(const Script& s, std::uint32_t row_length);

/// Where each run of equal keys starts, and at last the number of keys.
Indices run_offsets(Type type, const Values& keys);

} // namespace recipe
} // namespace upsweep::verify
