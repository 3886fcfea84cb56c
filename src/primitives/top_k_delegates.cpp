// Top-k by delegates: picking from tiles for a small k, and the sieve for long rows.

#include <algorithm>
#include <bit>

#include "primitives/top_k_steps.hpp"

namespace upsweep::core {
namespace {

// The most parts of a strand that top_k/sieve/fold.wgsl can join.
constexpr std::uint32_t most_parts = 256;

} // namespace

// Ranking takes time with the square of k. A sort would pad the row to a power of two.
bool TopKSteps::picks(const Rows& rows) const {
  return k_ <= std::min(policy_.top_k_most_picked, pick_threads() / 2) &&
         k_ * policy_.top_k_keys_per_pick <= std::bit_ceil(rows.width) &&
         k_ * k_ <= std::uint64_t{rows.width} * policy_.top_k_pick_pairs;
}

void TopKSteps::pick(const Rows& rows, const Rows& out) {
  const std::uint32_t tile = std::min(std::bit_ceil(rows.width), pick_threads() * rows.batch());
  // A tile's size is a constant of the kernel. It is fitted to the caller's rows, whose length
  // seldom changes. Other widths follow the count, so they get powers of two, which need few
  // kernels.
  const bool fits = rows.is_callers && rows_.capacity > 1;
  const std::uint32_t tiles = (rows.width + (fits ? tile / 2 : tile - 1)) / tile;
  const bool is_short = rows_.capacity * rows.width <= policy_.top_k_short_pick;
  // A short call is done sooner if each thread has less to do.
  const std::uint32_t items = is_short ? rows.vector() : rows.batch();
  // The entries of more threads would not fit in 16 KiB.
  const std::uint32_t most_threads = planner_.threads(1024 / rows.words());
  const std::uint32_t least_team = std::min(tile, 2 * std::bit_ceil(k_));
  const std::uint32_t team = std::clamp(tile / items, least_team, most_threads);
  const std::uint32_t threads = std::max(team, pick_threads());
  const std::uint32_t list = std::max(team, least_team * policy_.top_k_list_slots);
  const Rows picked = tiles == 1 ? out : scratch_rows(rows.key, tiles * k_);
  planner_.dispatch("pick",
                    launch("pick", threads, rows, picked)
                        .constant("TEAM", team)
                        .constant("ITEMS", fits ? ceil_div(rows.width, tiles * team) : tile / team)
                        .constant("FOLD", std::min(team / least_team, policy_.top_k_pick_fold))
                        .constant("LIST", list)
                        .constant("STEP", std::min(least_team, std::clamp(least_team / 4, 2U,
                                                                          policy_.top_k_pick_step)))
                        .param("tiles", tiles),
                    {rows_.times(tiles), threads / team});
  if (tiles > 1) pick(picked, out);
}

bool TopKSteps::sieves(const Rows& rows) const {
  const std::uint32_t pairs = std::max(rows.width / policy_.top_k_keys_per_pair,
                                       policy_.top_k_sieve_pairs / rows_.capacity);
  return rows.width >= policy_.top_k_sieved_row && k_ <= rows.width / rows.batch() &&
         std::uint64_t{k_} * k_ <= pairs &&
         (job_.count.capacity >= policy_.top_k_sieved_keys || !picks(rows));
}

// top_k/parts/strands.wgsl defines strands, stripes and parts. Their numbers are powers of two.
void TopKSteps::sieve(const Rows& rows, const Rows& out) {
  const Planner::Scope scope{planner_, "sieve"};
  const std::uint32_t threads = planner_.threads(std::min(policy_.threads, most_parts));
  const std::uint32_t resident = std::bit_floor(policy_.resident_threads);
  const std::uint32_t vectors = std::bit_ceil(rows.width) / rows.vector();
  // There are enough strands for one long row to fill the GPU.
  const std::uint32_t strands =
      std::max({2 * std::bit_ceil(k_), policy_.top_k_least_strands,
                std::min(resident / threads, vectors / (batch_vectors * threads))});
  const std::uint32_t stripes = std::max(vectors / strands, batch_vectors);
  // More parts leave less to read again, and more to fold.
  const std::uint32_t most = std::min(threads, stripes / batch_vectors);
  const std::uint32_t least = std::min(most, 1U << bits_for(stripes) / 2);
  const std::uint32_t all_parts = policy_.top_k_parts_per_thread * resident;
  const std::uint32_t parts =
      std::clamp(all_parts / strands / std::bit_ceil(rows_.capacity), least, most);
  const std::uint32_t rankers = std::clamp(
      std::max(strands / policy_.top_k_strands_per_ranker, threads / strands), 1U, threads);
  // The list has room for whole vectors, since in sorted input all of a vector meets the limit.
  const std::uint32_t room =
      std::max(strands, policy_.top_k_least_listed) * rows.vector() * policy_.top_k_list_slots / 2;

  const auto entries = [&](std::uint32_t count) {
    return planner_.scratch(rows.words() * 4 + 4, count);
  };
  const std::uint32_t all_strands = rows_.capacity * strands;
  // Scratch must not shrink as the count grows, so it is sized by a bound on the number of parts.
  const Array part_bests = entries(std::clamp(all_parts, all_strands * least, all_strands * most));
  const Array strand_bests = entries(all_strands);
  const Array limits = entries(rows_.capacity);
  const Array list = entries(rows_.capacity * room);
  const Array lengths = planner_.scratch(4, rows_.capacity);
  const auto step = [&](std::string_view kernel, std::uint32_t in_batch, const Rows& to = {}) {
    return launch(cat("sieve/", kernel), threads, rows, to, in_batch)
        .constant("ROWS_IN_PART", batch_vectors)
        .param("strands", strands)
        .param("parts", parts)
        .param("rankers", rankers)
        .param("room", room);
  };
  const Grid by_parts{rows_.times(strands * parts), threads};
  const Grid by_rankers{rows_.times(strands), threads / rankers};
  planner_.dispatch("read", step("read", batch_vectors).write("parts", part_bests, 1), by_parts);
  planner_.dispatch("fold",
                    step("fold", 1).read("parts", part_bests, 1).write("strands", strand_bests, 1),
                    by_parts);
  planner_.dispatch("limit",
                    step("limit", 2)
                        .read("ranked", strand_bests, 1)
                        .write("limits", limits, 1)
                        .write("lengths", lengths),
                    by_rankers);
  planner_.dispatch("list",
                    step("list", 1)
                        .read("parts", part_bests, 1)
                        .read("limits", limits, 1)
                        .write("list", list, 1)
                        .atomic("lengths", lengths),
                    by_parts);
  planner_.dispatch(
      "overflow",
      radix_launch("select", rows, {.width = room}).write("list", list, 1).read("lengths", lengths),
      {rows_});
  planner_.dispatch("results",
                    step("results", 2, out).read("ranked", list, 1).read("lengths", lengths),
                    by_rankers);
}

} // namespace upsweep::core
