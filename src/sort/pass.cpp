#include "sort/pass.hpp"

#include <algorithm>

namespace upsweep::core {

bool is_legal(const Movement& movement, const Strategy& strategy) {
  return std::ranges::count(movements, movement) != 0 &&
         std::ranges::count(strategies, strategy) != 0 &&
         !(movement.token == "packed" && strategy.schedule == "chosen") &&
         !(movement.payload == "wide" && strategy.prefetches);
}

void plan_pass(Planner& planner, std::string_view label, const SortTile& tile, const Pass& pass,
               const Grid& grid) {
  const auto& [token, keys, payload] = pass.movement;
  const auto& [rank, prefix, span, schedule, full_tiles, prefetches] = pass.strategy;
  if (!is_legal(pass.movement, pass.strategy)) {
    return planner.refuse(
        Error{ErrorCode::shader, cat("sort/pass: the variant for ", label, " is not a legal one")});
  }
  const Array& out = pass.keys.out;
  const std::uint32_t to_a_word =
      rank == "atomic" && out && out.narrow() && out.packed() ? 4 / out.bytes : 1;
  Launch launch =
      tile.rank_launch(planner, "sort/pass", pass.key, pass.keys, pass.values, to_a_word);
  launch.choose("sort/token", token)
      .choose("sort/keys", keys)
      .choose("sort/payload", payload)
      .choose("sort/rank", rank)
      .choose("sort/prefix", prefix)
      .choose("sort/span", span)
      .choose("sort/schedule", schedule)
      .choose("sort/prefetch", !prefetches         ? "none"
                               : payload == "word" ? "values"
                                                   : "keys")
      .flag("FULL_TILES", full_tiles)
      .flag("KEYS_SHARE_WORDS", to_a_word > 1)
      .constant("KEYS_TO_A_WORD", to_a_word)
      .constant("WORD_ITEMS", ceil_div(tile.route.items, to_a_word))
      .constant("WRITTEN_BITS", ~0U >> (32 - pass.written_bits))
      .read("spans", pass.spans)
      .uniform("schedule", pass.schedule, "vec4u")
      .param("pass_index", pass.index)
      .param("first_digit", pass.first_digit)
      .param("index_bits", pass.index_bits)
      .param("schedule_word", pass.schedule_word);
  // Subgroups would serve only its scans, and take up to 20 registers more on AMD and Apple.
  if (rank == "exact") launch.flag("SUBGROUPS", false);
  // Only a repair splits, so those loops stay rolled. In a block that would slow the usual path.
  if (rank == "atomic") launch.flag("SELDOM_SPLITS");
  if (prefetches) {
    launch.constant("LOOK_AHEAD", tile.route.look_ahead)
        .constant("PREFETCHES", ceil_div(tile.route.items, 16));
  }
  if (prefix == "spine") {
    launch.read("spine", pass.prefixes);
  } else {
    launch.constant("WINDOW", tile.route.window)
        .constant("MAX_SPINS", tile.route.spins)
        .atomic("status", pass.prefixes)
        .param("passes", pass.passes)
        .param("rows", pass.rows)
        .param("next_rows", pass.next_rows);
  }
  planner.dispatch(label, std::move(launch), grid);
}

} // namespace upsweep::core
