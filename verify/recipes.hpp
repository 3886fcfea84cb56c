#pragma once

// A recipe makes one call of its primitive in the Script's form, and works out its result.

#include "verify/script.hpp"

namespace upsweep::verify {

/// The recipe of the form's kind.
void follow_recipe(Script& s);

namespace recipe {

void copy(Script& s);
void gather(Script& s);
void histogram(Script& s);
void indirect(Script& s);
void multisplit(Script& s);
void permutation(Script& s);
void reduce(Script& s);
void reduce_by_key(Script& s);
void run_length(Script& s);
void scan(Script& s);
void scatter(Script& s);
void segmented_reduce(Script& s);
void segmented_scan(Script& s);
void segmented_sort(Script& s);
void select(Script& s);
void shuffle(Script& s);
void sort(Script& s);
void top_k(Script& s);
void unique(Script& s);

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
