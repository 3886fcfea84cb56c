#pragma once

// Launches of sort/finish.wgsl, and of other kernels that rank a tile as it does.

#include <cstdint>
#include <string>

#include "sort/tile.hpp"

namespace upsweep::core {

inline SortTile ranking_tile(std::uint32_t threads, std::uint32_t items) {
  return {{.threads = threads, .items = items}, 8};
}

/// Twice the keys: by threads if the device has them, since more items take longer to compile.
SortTile doubled_pack(const Planner& planner, const SortTile& pack);

/// The usual size of a pack, in a sort of `n` keys.
SortTile pack_tile(const Planner& planner, const KeyOrder& key, std::uint32_t n);

/// The size of `staging` for sort/sample/gather.wgsl.
std::uint32_t gather_words(const Target& target, const SortTile& tile);

/// Whether the device has room for a kernel that gathers a tile, and has these words of `staging`
/// and of tables.
bool can_gather(const Target& target, const SortTile& tile, std::uint32_t words);

/// The same for sort/finish/rank.wgsl.
bool can_rank(const Target& target, const KeyOrder& key, const SortTile& tile);

/// For a kernel that includes sort/finish/rank.wgsl.
Launch ranking_launch(const Target& target, std::string kernel, const KeyOrder& key,
                      const SortTile& tile, const Array& keys);

/// `module` is the file of sort/pack that finds each pack.
Launch finish_launch(const Target& target, std::string_view module, const KeyOrder& key,
                     const SortTile& tile, const SortStream& keys, const SortStream& values);

} // namespace upsweep::core
