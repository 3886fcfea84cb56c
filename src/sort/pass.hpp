#pragma once

// The variants of sort/pass.wgsl. A legal one is a Movement with a Strategy, as listed here, and
// the tests compile each.

#include <cstdint>
#include <string_view>

#include "sort/tile.hpp"

namespace upsweep::core {

/// What a pass moves: a file of each of the folders sort/token, sort/keys and sort/payload.
struct Movement {
  std::string_view token, keys, payload;

  bool operator==(const Movement&) const = default;
};

inline constexpr Movement movements[] = {
    {"key", "in_tokens", "none"},    {"position", "staged", "none"},
    {"position", "staged", "index"}, {"position", "staged", "word"},
    {"position", "staged", "wide"},  {"position", "dropped", "index"},
    {"position", "dropped", "word"}, {"position", "dropped", "wide"},
    {"packed", "dropped", "index"},  {"packed", "dropped", "word"},
};

/// How it moves that: a file of each of the folders of these names.
struct Strategy {
  std::string_view rank, prefix, span, schedule;
  bool full_tiles = false; ///< All but the last tile go without bounds checks.
  bool prefetches = false; ///< Keys or values, as the payload decides.

  bool operator==(const Strategy&) const = default;
};

inline constexpr Strategy strategies[] = {
    {"exact", "spine", "whole", "fixed"},
    {"exact", "look_back", "whole", "fixed"},
    {"exact", "look_back", "whole", "chosen"},
    {"exact", "look_back", "listed", "fixed"},
    {"atomic", "spine", "whole", "fixed"},
    {"atomic", "look_back", "whole", "fixed"},
    {"atomic", "look_back", "whole", "chosen"},
    {"atomic", "look_back", "listed", "fixed"},
    {"atomic", "spine", "whole", "fixed", true},
    {"atomic", "look_back", "whole", "fixed", true},
    {"atomic", "look_back", "whole", "chosen", true},
    {"atomic", "spine", "whole", "fixed", true, true},
    {"atomic", "look_back", "whole", "fixed", true, true},
    {"atomic", "look_back", "whole", "chosen", true, true},
};

bool is_legal(const Movement& movement, const Strategy& strategy);

/// One pass's variant and arrays.
struct Pass {
  Movement movement;
  Strategy strategy;
  KeyOrder key;
  SortStream keys;
  SortStream values;
  Array prefixes; ///< The spine, or OneSweep's status.
  Array spans;
  Array schedule;

  std::uint32_t index = 0;
  std::uint32_t passes = 1;
  std::uint32_t first_digit = 0;   ///< The digit that the bit range of `key` starts with.
  std::uint32_t index_bits = 32;   ///< The bits of an index that has a digit packed above it.
  std::uint32_t written_bits = 32; ///< Of each word of a key.
  std::uint32_t schedule_word = 0;
  std::uint32_t rows = 0; ///< Where this pass's rows of status start, and the next one's.
  std::uint32_t next_rows = 0;
};

/// Refuses a variant that is not legal.
void plan_pass(Planner& planner, std::string_view label, const SortTile& tile, const Pass& pass,
               const Grid& grid);

} // namespace upsweep::core
