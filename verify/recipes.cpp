#include "verify/recipes.hpp"

#include "verify/keys.hpp"

namespace upsweep::verify {

void follow_recipe(Script& s) {
#define RECIPE(Name, name) recipe::name,
  constexpr void (*recipes[])(Script&) = {UPSWEEP_PRIMITIVES(RECIPE)};
  recipes[static_cast<int>(s.form.kind)](s);
}

namespace recipe {

Segmentation rows_of(const Script& s, std::uint32_t row_length) {
  Segmentation rows{{.row_length = row_length}, {}, (s.capacity + row_length - 1) / row_length};
  for (std::uint32_t at = 0; at < s.n; at += row_length) rows.offsets.push_back(at);
  rows.offsets.push_back(s.n);
  return rows;
}

Segmentation segmentation(Script& s) {
  if (s.form.rows) return rows_of(s, 1 + s.random.any_scale(s.capacity));
  const Indices offsets = s.cuts();
  const auto segments = static_cast<std::uint32_t>(offsets.size() - 1);
  const bool on_gpu = s.random.one_in(2);
  const std::uint32_t capacity = segments + (on_gpu ? s.random.any_scale(300) : 0);
  Values stored(offsets.begin(), offsets.end());
  stored.resize(capacity + 1);
  return {
      {s.input("offsets", 4, stored), s.count_of(segments, capacity, on_gpu)}, offsets, capacity};
}

Indices run_offsets(Type type, const Values& keys) {
  Indices offsets;
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || key_less(type, keys[i - 1], keys[i]) || key_less(type, keys[i], keys[i - 1])) {
      offsets.push_back(i);
    }
  }
  offsets.push_back(static_cast<std::uint32_t>(keys.size()));
  return offsets;
}

} // namespace recipe
} // namespace upsweep::verify
