#include "primitives/comparison.hpp"

#include "primitives/sort.hpp"

namespace upsweep::core {

Result<Comparison> Comparison::create(Type key, const Comparator& less, const SnippetScope& scope,
                                      Order order, bool nan_last) {
  constexpr std::uint32_t max_key_bytes = 64;
  const bool by_comparator = !less.body.empty() || !less.type.empty();
  if (by_comparator && (order != Order::ascending || nan_last)) {
    return Error{ErrorCode::invalid_argument,
                 "less: is the whole order, so leave out `order` and `nan_last`"};
  }
  UserCode user{scope};
  std::uint32_t bytes = size_of(key);
  if (by_comparator) {
    bytes = less.type.empty()
                ? user.add_number(key, "Stored", "stored")
                : user.add_type("less.type", less.type, "Stored", "stored", max_key_bytes);
    user.add_function("less.body", "comparator", {{"a", "Stored"}, {"b", "Stored"}}, "bool",
                      less.body);
  }
  if (!user.status()) return user.status().error();
  return Comparison{key, order, nan_last, by_comparator, ceil_div(bytes, 4), user.shader()};
}

Attachment Comparison::attachment(Planner& planner, const UserCode::Inputs& inputs,
                                  const std::optional<BitRange>& bits) const {
  if (by_comparator && bits) planner.refuse("bits", "given, but `less` is the whole order");
  return [this, inputs, keys = key_order(planner, *this, bits)](Launch& launch) {
    launch.with(snippets).constant("KEY_SIZE", key_words).flag("BY_COMPARATOR", by_comparator);
    inputs.attach(launch);
    if (!by_comparator) keys.attach_for_sorting(launch.flag("WHOLE_KEYS", keys.is_whole()));
  };
}

Launch& add_block_sort(Launch& launch, std::uint32_t items) {
  const std::uint32_t tile = launch.threads() * items;
  return launch.constant("ITEMS", items)
      .constant("ITEM_PAIRS", items / 2)
      .constant("TILE", tile)
      .constant("SEARCH_STEPS", bits_for(tile / 2 + 1));
}

} // namespace upsweep::core
