#pragma once

#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "support/guarded.hpp"

namespace upsweep::test {

struct ScanForm {
  bool in_place = false;
  std::uint32_t shift = 0;                ///< Elements by which the views are offset.
  std::optional<std::uint32_t> gpu_count; ///< Scans only so many of the elements.
  bool reduces = true;                    ///< Also checks the matching reduction.
};

/// Checks a scan's elements and total, and a reduction, against the standard library's.
/// `start` is the monoid's identity or, with `is_initial`, an initial value.
template <class T, class Combine>
void check_scan(const Context& context, const ScanDescriptor& d, const std::vector<T>& input,
                Combine combine, T start, const ScanForm& form = {}, bool is_initial = false) {
  const auto capacity = static_cast<std::uint32_t>(input.size());
  const std::uint32_t given = form.gpu_count.value_or(capacity);
  SCOPED_TRACE(testing::Message() << given << " of " << capacity << " " << name(d.type) << ", op "
                                  << static_cast<int>(d.op) << ", " << name(d.algorithm));
  const auto shift = static_cast<std::uint32_t>(form.shift * sizeof(T));
  const Guarded in{input, shift};
  const Guarded out = form.in_place ? in : Guarded::poisoned(input.size() * sizeof(T), shift);
  const Guarded total = Guarded::poisoned(sizeof(T));
  const TestCount count{given, form.gpu_count ? std::optional{capacity} : std::nullopt};
  const Scalar initial = is_initial ? Scalar{start} : Scalar{};
  const auto end = input.begin() + std::min(given, capacity);
  const std::vector<T> expected_total{std::accumulate(input.begin(), end, start, combine)};

  if (form.reduces) {
    const Guarded reduced = Guarded::poisoned(sizeof(T));
    run(context.reduce({d.type, d.op, d.monoid, d.transform, d.wgsl}),
        {in, reduced, count, initial});
    EXPECT_TRUE(same(reduced.read<T>(), expected_total));
  }
  run(context.scan(d), {in, out, count, initial, total});

  std::vector<T> expected =
      form.in_place ? input : from_bytes<T>(Bytes(input.size() * sizeof(T), poison));
  if (d.exclusive) {
    std::exclusive_scan(input.begin(), end, expected.begin(), start, combine);
  } else {
    std::inclusive_scan(input.begin(), end, expected.begin(), combine, start);
  }
  EXPECT_TRUE(same(out.read<T>(), expected));
  EXPECT_TRUE(same(total.read<T>(), expected_total));
  if (!form.in_place) {
    EXPECT_TRUE(same(in.read<T>(), input));
  }
}

} // namespace upsweep::test
